package haizea.it.site;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.RunningSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real guests keep their disks through a restore, their host's shutdown and a drain. */
class RecoveryIT {
    @RegisterExtension
    static final Site SITE = new Site();

    private static List<String> files(Host host, String ending) throws IOException {
        try (Stream<Path> files = Files.list(host.pool())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches("haizea-\\d.*") && name.endsWith(ending))
                    .toList();
        }
    }

    private static Host otherThan(Host host) {
        return host.equals(SITE.a) ? SITE.b : SITE.a;
    }

    private static void assertBoots(int lease, int boots) throws Exception {
        assertThat(SITE.guest(lease, 1).run("cat /root/work; wc -l </root/boots"))
                .isEqualTo("thesis\n" + boots);
    }

    /** In the guest of lease 1. Returns its host. */
    private static Host startAgent() throws Exception {
        SITE.guest(1, 1).run("qemu-ga -d");
        Host host = SITE.hostOf(1, 1);
        SITE.server.await(
                "the agent answers",
                () -> host.attempt("virsh", "domtime", SITE.server.vm(1, 1, "name"))
                        .succeeded());
        return host;
    }

    private static void work(int lease) throws Exception {
        SITE.guest(lease, 1).run("echo thesis >/root/work; sync");
    }

    @Test
    void aRestoredBackupAdoptsItsVmsAndKeepsTheDisksOfLeasesThatItLacks() throws Exception {
        RunningSite server = SITE.newServer(Site.BRIDGE).start();
        SITE.request("-t +6s -d 1h -c 0.4");
        server.operate("backup", "backup");
        work(1);
        Host first = SITE.hostOf(1, 1);
        server.run("maintenance", "--hosts", first.name);
        server.awaitLog("has moved live");
        SITE.request("-t now -d 1h -c 0.4");
        work(2);
        String forgotten = server.vm(2, 1, "name");
        String password = server.vm(1, 1, "console_password");
        assertThat(password).hasSize(8).isNotEqualTo(server.vm(2, 1, "console_password"));

        server.close();
        // The server's disk is lost, so only the hosts know of lease 2.
        Path token =
                Files.copy(SITE.home().resolve(".haizea/token"), SITE.home().resolve("token"));
        FileUtils.deleteDirectory(SITE.home().resolve(".haizea").toFile());
        server.operate("restore", "backup");
        Files.move(token, SITE.home().resolve(".haizea/token"));
        server.start();

        assertBoots(1, 1);
        assertThat(SITE.hostOf(1, 1)).isEqualTo(otherThan(first));
        assertThat(server.vm(1, 1, "console_password")).isEqualTo(password);
        assertThat(server.run("show-lease", "-l", 1)).contains("is adopted");
        server.await("the disk is listed", () -> server.run("unclaimed-disks").contains(forgotten));
        assertThat(server.log()).contains("it was asked to shut down").doesNotContain("switched off");
        server.run("unclaimed-disks", "--disk", forgotten, "--save-as", "found", "--user", "admin");
        server.run("unclaimed-disks", "--disk", forgotten, "--delete");
        assertThat(server.run("unclaimed-disks")).doesNotContain(forgotten);
        assertThat(files(otherThan(first), "")).noneMatch(name -> name.startsWith(forgotten));
        SITE.request("-t now -d 1h -c 0.4 -i found");
        assertBoots(3, 2);
    }

    @Test
    void aLeaseComesBackFromItsDiskWhenItsHostHasShutDown() throws Exception {
        RunningSite server = SITE.newServer(Site.BRIDGE).start();
        SITE.request("-t now -d 1h");
        work(1);
        Host host = SITE.hostOf(1, 1);
        host.stopGuests();
        host.powerOff();
        server.awaitLog("Host " + host.name + " is unreachable");
        host.powerOn();
        host.run("/usr/lib/libvirt/libvirt-guests.sh start");

        assertBoots(1, 2);
        assertThat(server.run("show-lease", "-l", 1))
                .contains("VM 1 was shut down by its host, " + host.name)
                .doesNotContain("Done");
        // A host asks a guest that has an agent through that, and not by its power button.
        Host second = startAgent();
        second.stopGuests();
        server.await(
                "the second shutdown is told", () -> server.log().split("was shut down by its host", -1).length == 3);
        assertBoots(1, 3);
        second.run("/usr/lib/libvirt/libvirt-guests.sh start");
        startAgent();
        SITE.guest(1, 1).attempt("poweroff -f");
        server.awaitState(1, "Done");
    }

    @Test
    void aUefiDiskKeepsItsVariablesThroughADrainAMigrationAndASaveAndLosesThemWithItself() throws Exception {
        Files.copy(SITE.images().resolve("linux.qcow2"), SITE.images().resolve("efi.qcow2"));
        Files.createFile(SITE.images().resolve("efi.qcow2.uefi"));
        RunningSite server =
                SITE.newServer(Site.BRIDGE + "[scheduling]\nshutdown-time: 3\n").start();
        assertThat(server.run("list-images")).contains("efi.qcow2").doesNotContain(".uefi");
        SITE.request("-d 1h --preemptible -i efi.qcow2");
        work(1);
        SITE.request("-t +7s -d 1h -n 2");
        server.awaitVm(1, 1, "saved");
        server.run("cancel-lease", "-l", 2);
        assertBoots(1, 1);
        SITE.guest(1, 1).run("test -d /sys/firmware/efi");
        Host first = SITE.hostOf(1, 1);
        Host second = otherThan(first);
        server.run("cancel-lease", "-l", 1);
        server.awaitVm(1, 1, "disk kept");

        SITE.request("-t +1h -d 1h --from-lease 1");
        assertThat(server.run("maintenance", "--hosts", first.name)).contains("still there: 3");
        server.await(
                "the drain is done", () -> server.run("maintenance", "--json").contains("\"still_needed_by\":[]"));
        assertThat(second.pool().resolve(files(second, ".nvram").get(0)))
                .isNotEmptyFile()
                .hasSameBinaryContentAs(
                        first.pool().resolve(files(first, ".nvram").get(0)));
        server.run("lease-disks", "-l", 1, "--delete");
        server.await("the first disk is gone", () -> files(first, "").isEmpty());
        server.run("update-lease", "-l", 3, "-t", "+3s");
        assertBoots(3, 2);

        server.run("maintenance", "--end", 1);
        server.run("maintenance", "--hosts", second.name);
        server.awaitLog("has moved live");
        server.await("the old copy is gone", () -> files(second, "").isEmpty());
        assertThat(files(first, ".nvram")).hasSize(1);
        assertBoots(3, 2);
    }

    @Test
    void aVmMigratesLiveOnAPoolThatLibvirtKnowsToBeShared() throws Exception {
        Path export = Files.createDirectory(SITE.images().resolveSibling("export"));
        for (Host host : SITE.hosts()) {
            // libvirt goes by the file system's type, and there is no NFS in a namespace.
            host.run("set -e; mkdir /run/shared; bindfs -o subtype=glusterfs,attr_timeout=0,entry_timeout=0 " + export
                    + " /run/shared >/dev/null 2>&1; virsh pool-create-as shared dir --target /run/shared");
        }
        RunningSite server = SITE.newServer(Site.BRIDGE + "pool: shared\n").start();
        SITE.request("-t now -d 1h");
        work(1);
        Host first = SITE.hostOf(1, 1);
        server.run("maintenance", "--hosts", first.name);
        server.awaitLog("has moved live");
        assertBoots(1, 1);
        assertThat(first.domains()).isEmpty();
        assertThat(server.run("unclaimed-disks")).doesNotContain("haizea-");
    }
}
