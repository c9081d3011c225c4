package haizea.it.site;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.RunningSite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a real guest is given: its name, its address, its keys and its console. */
class GuestsIT {
    @RegisterExtension
    static final Site SITE = new Site();

    private static final String QUICK_STOPS = "[scheduling]\nshutdown-time: 3\n";

    @Test
    void anAddressIsToldAtBookingAndKeptThroughARestartOfTheServer() throws Exception {
        RunningSite server = SITE.newServer(Site.BRIDGE).start();
        SITE.request("-t +1d -d 1h -n 9 -c 0.1");
        assertThat(server.error("request-lease", "-t", "+1d", "-d", "1h", "-n", 2, "-c", "0.1", "-m", 160))
                .contains("1 of the site's 10 can be had at its time");
        assertThat(SITE.request("-t +10s -d 1h")).contains("192.0.2.200");
        assertThat(server.vm(2, 1, "state")).isEqualTo("not started");
        server.kill();
        server.start();

        assertThat(SITE.addressOf(1, 9)).isEqualTo("192.0.2.208");
        assertThat(SITE.guest(2, 1).from(SITE.router).run("hostname; ip -o -4 address show eth0"))
                .contains("lease2-1", "192.0.2.200/24");
    }

    @Test
    void aVmThatGotItsAddressByItselfResumesAsItWasOnceIsolationIsOn() throws Exception {
        RunningSite server = SITE.newServer("network: bridge:br0\nisolation: off\n" + QUICK_STOPS)
                .start();
        SITE.request("-d 1h --preemptible");
        Path leases = SITE.router.folder.resolve("leases");
        server.await(
                "the router has given it an address",
                () -> Files.readString(leases).contains(" lease1-1 "));
        Guest guest = new Guest(
                SITE.router, Files.readString(leases).replaceAll("(?s).* (\\S+) lease1-1 .*", "$1"), SITE.key("usual"));
        server.await("it takes a login", () -> guest.attempt("true").succeeded());
        SITE.request("-t +6s -d 1h -n 2");
        server.awaitVm(1, 1, "saved");

        server.close();
        server.configure(SITE.configuration(Site.BRIDGE + QUICK_STOPS));
        server.start().run("cancel-lease", "-l", 2);
        server.awaitVm(1, 1, "running");
        assertThat(guest.run("cat boots")).isEqualTo("boot");
    }

    @Test
    void aLeaseWaitsForAnAddress() throws Exception {
        RunningSite server =
                SITE.newServer(Site.BRIDGE.replace("209", "200") + QUICK_STOPS).start();
        SITE.request("-d 1h");
        SITE.guest(1, 1);
        SITE.request("-d 1h");
        server.await(
                "it says why it waits",
                () -> server.run("show-lease", "-l", 2).contains("too few network addresses are free"));
        server.run("cancel-lease", "-l", 1);

        assertThat(SITE.guest(2, 1).run("hostname")).isEqualTo("lease2-1");
        assertThat(SITE.addressOf(2, 1)).isEqualTo("192.0.2.200");
        server.await(
                "the first lease's filter is gone",
                () -> !(SITE.a.virsh("nwfilter-list") + SITE.b.virsh("nwfilter-list")).contains("-lease1"));
    }

    @Test
    void aDiskThatIsBootedWithNewKeysRefusesTheOldOnes() throws Exception {
        RunningSite server = SITE.newServer(Site.BRIDGE + QUICK_STOPS).start();
        SITE.request("-t now -d 1h");
        SITE.guest(1, 1).run("echo kept >work");
        server.run("cancel-lease", "-l", 1);
        server.awaitVm(1, 1, "disk kept");
        server.run("lease-disks", "-l", 1, "--save-as", "mine");

        Path key = SITE.key("new");
        server.run("request-lease", "-d", "1h", "-m", 160, "--ssh-key", key + ".pub", "--from-lease", 1);
        server.run("request-lease", "-d", "1h", "-m", 160, "--ssh-key", key + ".pub", "-i", "mine");
        for (int lease : List.of(2, 3)) {
            Guest guest = SITE.guest(lease, 1, key);
            assertThat(guest.run("cat work")).isEqualTo("kept");
            assertThat(guest.with(SITE.key("usual")).attempt("true").said()).contains("Permission denied");
        }

        Guest guest = SITE.guest(2, 1, key);
        guest.run("echo '" + Files.readString(Path.of(SITE.key("added") + ".pub")) + "' >>.ssh/authorized_keys");
        server.run("reboot-lease", "-l", 2, "--hard");
        server.await(
                "a key that was added outlasts a reboot",
                () -> guest.with(SITE.key("added"))
                        .attempt("wc -l <boots")
                        .said()
                        .equals("3"));
    }

    @Test
    void aTemplatesOwnConsoleAndCardGetAPasswordAndAFilter() throws Exception {
        Path template = Files.writeString(SITE.images().resolveSibling("domain.xml"), """
                <domain><devices>
                  <graphics type='vnc' autoport='yes' listen='0.0.0.0' passwd='shared'/>
                  <interface type='bridge'><source bridge='br0'/><model type='virtio'/></interface>
                </devices></domain>
                """);
        RunningSite server = SITE.newServer(Site.BRIDGE.replace("bridge:br0", "none") + "domain-template: " + template)
                .start();
        SITE.request("-t now -d 1h -n 2");
        Guest guest = SITE.guest(1, 1);
        server.awaitVm(1, 2, "running");

        assertThat(server.vm(1, 1, "console_password")).isNotEqualTo(server.vm(1, 2, "console_password"));
        for (int vm : List.of(1, 2)) {
            assertThat(SITE.hostOf(1, vm).virsh("dumpxml --security-info " + server.vm(1, vm, "name")))
                    .contains("passwd='" + server.vm(1, vm, "console_password") + "'")
                    .doesNotContain("shared");
        }
        assertThat(Probes.succeeding(
                        guest,
                        Map.of(
                                "router",
                                Probes.connects(Site.ROUTER, 80),
                                "host",
                                Probes.connects(SITE.a.address, 22))))
                .containsExactly("router");
    }
}
