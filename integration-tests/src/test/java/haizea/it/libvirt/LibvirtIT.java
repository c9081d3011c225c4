package haizea.it.libvirt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import haizea.it.support.RunningSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server with two real libvirt daemons, and guests that count on their serial ports. */
class LibvirtIT {
    @TempDir
    static Path root;

    private static final Map<String, PrivateDaemon> DAEMONS = new TreeMap<>();
    private static int tests;

    private RunningSite site;
    private Path folder;

    /** Two daemons on one machine may pick the same port at once. */
    private String console = "none";

    @BeforeAll
    static void startDaemons() throws Exception {
        assumeTrue(PrivateDaemon.isInstalled(), "libvirtd or QEMU is not installed; .ci/run names the packages");
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
        Guests.writeTo(Files.createDirectory(root.resolve("images")));
        for (String name : List.of("a", "b")) {
            DAEMONS.put(name, new PrivateDaemon(root.resolve(name)));
        }
    }

    @AfterAll
    static void stopDaemons() throws Exception {
        for (PrivateDaemon daemon : DAEMONS.values()) {
            daemon.close();
        }
    }

    @AfterEach
    void stopServer() throws Exception {
        if (site != null) {
            site.close();
        }
        for (PrivateDaemon daemon : DAEMONS.values()) {
            daemon.reset();
        }
    }

    /** Each host has room for one VM of one core, on any machine. */
    private void start(boolean sharesStorage, String more) throws Exception {
        String pool = "pool" + ++tests;
        folder = PrivateDaemon.handOver(root.resolve("t" + tests));
        for (String name : DAEMONS.keySet()) {
            DAEMONS.get(name).definePool(pool, folder.resolve("pool-" + (sharesStorage ? "both" : name)));
        }
        Files.writeString(
                folder.resolve("domain.xml"),
                "<domain><devices><serial type='file'><source path='" + folder
                        + "/${name}.log' append='on'/></serial></devices></domain>");
        int cores =
                Integer.parseInt(DAEMONS.get("a").virsh("nodeinfo").replaceAll("(?s).*?CPU\\(s\\): *(\\d+).*", "$1"));
        site = new RunningSite(
                        folder.resolve("server"),
                        """
                [general]
                mode: libvirt
                [scheduling]
                policy-preemption: ar-preempts-be
                migration: yes
                shutdown-time: 1
                [enactment]
                vacate-margin: 2
                poll-interval: 1
                [libvirt]
                hosts: %s name=a
                    %s name=b
                image-dir: %s
                default-image: counter.img
                pool: %s
                network: none
                console: %s
                virtualization: emulation
                domain-template: %s
                reserved-cpu: %d
                reserved-memory: 0
                min-free-space: 16
                disk-size: 0
                """.formatted(
                                                DAEMONS.get("a").uri(),
                                                DAEMONS.get("b").uri(),
                                                root.resolve("images"),
                                                pool,
                                                console,
                                                folder.resolve("domain.xml"),
                                                100 * (cores - 1))
                                + "[simulation]\nimagetransfer-bandwidth: 1000\n" + more)
                .start();
    }

    private void request(String flags) {
        site.run("request-lease", (Object[]) ("-m 16 " + flags).split(" "));
    }

    private Path serial(int lease) {
        return folder.resolve(site.vm(lease, 1, "name") + ".log");
    }

    /** Waits until the guest has said more, and gives all that it has said. */
    private List<String> countsOn(int lease) throws Exception {
        site.awaitVm(lease, 1, "running");
        Path serial = serial(lease);
        List<String> before = Guests.stretches(serial);
        site.await("the guest counts", () -> !Guests.stretches(serial).equals(before));
        return Guests.stretches(serial);
    }

    private void assertUnbroken(int lease) throws Exception {
        assertThat(countsOn(lease)).as(site.log()).singleElement().asString().startsWith("1:1-");
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(
                            file -> file.getParent().getFileName().toString().startsWith("pool-"))
                    .map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith("haizea-pool-") && !name.startsWith("haizea-image-"))
                    .toList();
        }
    }

    private void assertNothingIsLeft(int... leases) throws Exception {
        for (int lease : leases) {
            if (site.lease(lease).get("state").equals("Active")) {
                site.run("cancel-lease", "-l", lease);
            }
            site.awaitVm(lease, 1, "disk kept");
            site.run("lease-disks", "-l", lease, "--delete");
        }
        site.await("the pools are empty", () -> files().isEmpty());
        for (PrivateDaemon daemon : DAEMONS.values()) {
            assertThat(daemon.domains()).isEmpty();
        }
    }

    @Test
    void aPreemptedGuestCountsOnAfterwardsAndOnTheOtherHostToo() throws Exception {
        start(false, "");
        request("-d 1h --preemptible");
        countsOn(1);
        String first = site.vm(1, 1, "host");
        request("-t +5s -d 1h -n 2");
        site.awaitVm(1, 1, "saved");
        countsOn(2);
        site.run("cancel-lease", "-l", 2);
        assertUnbroken(1);
        assertThat(site.vm(1, 1, "host")).isEqualTo(first);

        request("-d 1h");
        countsOn(3);
        request("-t +5s -d 1h");
        countsOn(4);
        site.run("cancel-lease", "-l", 3);
        site.await("it has moved", () -> !site.vm(1, 1, "host").equals(first));

        assertUnbroken(1);
        assertNothingIsLeft(1, 2, 3, 4);
    }

    @Test
    void aGuestCountsOnThroughALiveMigration() throws Exception {
        start(
                false,
                "[scheduling]\npolicy-host-selection: threshold\n[placement]\nbalance-interval: 2\nmigration-cooldown: 1\nthreshold-upper: 1\nthreshold-lower: 0.9\n");
        request("-d 1h -c 0.4");
        request("-d 1h -c 0.6");
        countsOn(2);
        request("-d 1h -c 0.5");
        countsOn(1);
        countsOn(3);
        assertThat(site.vm(3, 1, "host")).isNotEqualTo(site.vm(1, 1, "host"));

        site.run("cancel-lease", "-l", 2);
        site.awaitLog("has moved live");

        assertThat(site.vm(3, 1, "host")).isEqualTo(site.vm(1, 1, "host"));
        assertUnbroken(1);
        assertUnbroken(3);
        site.awaitVm(2, 1, "disk kept");
        site.run("lease-disks", "-l", 2, "--delete");
        assertNothingIsLeft(1, 3);
    }

    @Test
    void aDrainGoesByASaveWhereLibvirtCallsALiveMigrationUnsafe() throws Exception {
        start(true, "");
        request("-d 1h");
        countsOn(1);
        String first = site.vm(1, 1, "host");
        site.run("maintenance", "--hosts", first);
        site.await("it has moved", () -> !site.vm(1, 1, "host").equals(first));
        assertUnbroken(1);
        assertThat(site.log()).contains("Unsafe migration", "VM 1 is saved");
        assertNothingIsLeft(1);
    }

    @Test
    void aSaveOutlivesTheServerThatBeganIt() throws Exception {
        start(true, "");
        request("-d 1h --preemptible");
        countsOn(1);
        // With QEMU held still, the save cannot end before the server does.
        long qemu = DAEMONS.get(site.vm(1, 1, "host")).pidOf(site.vm(1, 1, "name"));
        PrivateDaemon.signal("STOP", qemu);
        request("-t +4s -d 1h -n 2");
        site.await("the save has begun", () -> files().stream().anyMatch(name -> name.endsWith(".save")));
        Thread.sleep(300);
        site.kill();
        PrivateDaemon.signal("CONT", qemu);

        site.start();
        countsOn(2);
        site.run("cancel-lease", "-l", 2);

        assertUnbroken(1);
        assertNothingIsLeft(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"killed", "frozen"})
    void aGuestOutlivesItsDaemonAndStartsNowhereElse(String fate) throws Exception {
        start(true, "");
        request("-d 1h");
        countsOn(1);
        String host = site.vm(1, 1, "host");
        PrivateDaemon daemon = DAEMONS.get(host);
        if (fate.equals("killed")) {
            daemon.kill();
        } else {
            daemon.signal("STOP");
        }

        site.awaitVm(1, 1, "unreachable");
        site.awaitLog("Host " + host + " is unreachable");
        request("-d 1h");
        countsOn(2);
        assertThat(DAEMONS.get(site.vm(2, 1, "host")).domains()).containsExactly(site.vm(2, 1, "name"));
        if (fate.equals("killed")) {
            daemon.start();
        } else {
            daemon.signal("CONT");
        }

        assertUnbroken(1);
        assertNothingIsLeft(1, 2);
    }

    @Test
    void aDiskOutlivesACrashAndItsLeaseAndCanBeUsedAgain() throws Exception {
        console = "127.0.0.1";
        start(false, "");
        request("-d 1h");
        countsOn(1);
        PrivateDaemon.signal("KILL", DAEMONS.get(site.vm(1, 1, "host")).pidOf(site.vm(1, 1, "name")));
        site.await("it has booted again", () -> countsOn(1).size() == 2);
        site.run("reboot-lease", "-l", 1, "--hard");
        site.await("it has booted a third time", () -> countsOn(1).size() == 3);
        assertThat(site.run("show-lease", "-l", 1))
                .contains("VM 1 has crashed", "vnc://127.0.0.1:59", "Console password");
        assertThat(site.error("lease-disks", "-l", 1, "--save-as", "mine")).contains("has not finished");
        site.run("cancel-lease", "-l", 1);
        site.awaitVm(1, 1, "disk kept");

        Path copy = folder.resolve("copy.qcow2");
        site.run("lease-disks", "-l", 1, "--download", copy);
        PrivateDaemon.run("qemu-img", "convert", "-O", "raw", copy.toString(), copy + ".raw");
        assertThat(Files.readAllBytes(Path.of(copy + ".raw"))[0x1f0])
                .as("boots")
                .isEqualTo((byte) 3);
        site.run("lease-disks", "-l", 1, "--save-as", "mine");
        assertThat(site.run("list-images")).containsPattern("mine +1 +yours");
        request("-d 1h --from-lease 1");
        request("-d 1h -i mine");

        assertThat(countsOn(2)).singleElement().asString().startsWith("4:1-");
        assertThat(countsOn(3)).singleElement().asString().startsWith("4:1-");
        assertThat(site.error("delete-image", "-i", "mine")).contains("lease 3 needs that image");
        site.run("lease-disks", "-l", 1, "--delete");
        assertNothingIsLeft(2, 3);
    }

    @Test
    void aLeaseEndsWhenItsGuestsPowerOffAndAForeignDomainIsLeftAlone() throws Exception {
        start(false, "");
        assertThat(site.runOnce("--check"))
                .contains("a: CPU:100", "image brief.img: raw")
                .endsWith("No problems found.\nstatus 0");
        Files.writeString(
                folder.resolve("foreign.xml"),
                "<domain type='qemu'><name>haizea-1-1</name><memory unit='MiB'>8</memory><os><type>hvm</type></os></domain>");
        DAEMONS.get("a").virsh("create " + folder.resolve("foreign.xml"));

        request("-t +3s -d 1h -i brief.img");
        site.awaitState(1, "Done");

        assertThat(site.log()).contains("VM 1 runs on b", "VM 1 has powered off");
        assertThat(DAEMONS.get("a").domains()).containsExactly("haizea-1-1");
        DAEMONS.get("a").reset();
        assertNothingIsLeft(1);
    }
}
