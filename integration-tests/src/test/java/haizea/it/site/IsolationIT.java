package haizea.it.site;

import static haizea.it.site.Probes.connects;
import static haizea.it.site.Probes.pings;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.RunningSite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What real guests can reach. Each test of a closed way has a run without isolation, in which that way is open. */
class IsolationIT {
    @RegisterExtension
    static final Site SITE = new Site();

    private static final String CONSOLIDATING = """
            [scheduling]
            shutdown-time: 2
            policy-host-selection: threshold
            [placement]
            balance-interval: 2
            migration-cooldown: 1
            threshold-upper: 1
            threshold-lower: 0.9
            """;

    private static final int SERVER_PORT = 42_493;
    private static final int HIGH_PORT = 40_000;
    private static final String FILTERING = "/proc/sys/net/bridge/bridge-nf-call-iptables";

    /** The server listens on the loopback address, where it needs no TLS, and this on its port of the LAN. */
    private ServerSocket onHead;

    @BeforeAll
    static void listenAmongTheHostsClientPorts() throws Exception {
        for (Host host : SITE.hosts()) {
            host.run("busybox httpd -h /var/cache -p " + HIGH_PORT);
        }
    }

    @BeforeEach
    void listen() throws IOException {
        onHead = new ServerSocket(SERVER_PORT, 50, InetAddress.getByName(Site.HEAD));
    }

    @AfterEach
    void close() throws IOException {
        onHead.close();
    }

    private Map<String, String> waysToMachines() {
        Map<String, String> ways = new TreeMap<>();
        for (Host host : SITE.hosts()) {
            ways.put("SSH of " + host.name, connects(host.address, 22));
            ways.put("libvirtd of " + host.name, connects(host.address, 16_514));
            ways.put("second address of " + host.name, connects(host.storageAddress(), 22));
            ways.put("ping of " + host.name, pings(host.address));
            ways.put("a high port of " + host.name, connects(host.address, HIGH_PORT));
        }
        ways.put("the server", connects(Site.HEAD, SERVER_PORT));
        return ways;
    }

    private static void addWaysTo(Guest other, Map<String, String> ways) {
        ways.put("SSH of " + other.address(), connects(other.address(), 22));
        ways.put("ping of " + other.address(), pings(other.address()));
    }

    /** With isolation only the allowed ways work, and without it all. */
    private static void assertWays(
            Guest guest, boolean isolates, Map<String, String> forbidden, Map<String, String> allowed)
            throws Exception {
        Map<String, String> all = new TreeMap<>(forbidden);
        all.putAll(allowed);
        assertThat(Probes.succeeding(guest, all))
                .containsExactlyInAnyOrderElementsOf((isolates ? allowed : all).keySet());
    }

    private static Map<String, String> waysOut() {
        return new TreeMap<>(Map.of(
                "the outside", connects(Site.OUTSIDE, 80), "DNS", "nslookup -type=a outside.test " + Site.ROUTER));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onABridgeAVmReachesOnlyItsOwnLeaseAndTheLan(boolean isolates) throws Exception {
        RunningSite server = SITE.newServer(
                Site.BRIDGE + "protected-addresses: 198.51.100.8/29\n" + (isolates ? "" : "isolation: off\n"));
        Path conf = SITE.home().resolve("server.conf");
        Files.writeString(conf, Files.readString(conf).replace("port: 0", "port: " + SERVER_PORT));
        server.start();
        SITE.router.run("ip address replace 198.51.100.9/32 dev lo");
        SITE.request("-t now -d 1h -n 2 -c 0.6");
        SITE.request("-t now -d 1h -n 2 -c 0.3");
        Guest guest = SITE.guest(1, 1);
        Map<String, String> allowed = waysOut();
        addWaysTo(SITE.guest(1, 2), allowed);
        Map<String, String> forbidden = waysToMachines();
        forbidden.put("a protected address", connects("198.51.100.9", 80));
        addWaysTo(SITE.guest(2, 1), forbidden);
        addWaysTo(SITE.guest(2, 2), forbidden);
        assertThat(SITE.a.domains()).hasSize(2);
        assertThat(SITE.hostOf(1, 2)).isNotSameAs(SITE.hostOf(1, 1));

        assertWays(guest, isolates, forbidden, allowed);
        for (Machine client : List.of(SITE.router, SITE.a, SITE.b)) {
            assertThat(guest.from(client).run("hostname")).isEqualTo("lease1-1");
            client.run("busybox " + pings(guest.address()));
        }
        assertThat(Probes.forgeriesThatArrive(guest, SITE.router)).isEqualTo(isolates ? List.of() : Probes.forgeries());

        // Both ends go by the router, so that no frame bears the other's MAC address.
        for (int vm : List.of(1, 2)) {
            guest.run("ip route add " + SITE.addressOf(2, vm) + " via " + Site.ROUTER);
            SITE.guest(2, vm).run("ip route add " + guest.address() + " via " + Site.ROUTER);
        }
        guest.run("ip route add " + SITE.hostOf(1, 2).address + " via " + Site.ROUTER);
        assertWays(guest, isolates, forbidden, allowed);
        if (isolates) {
            assertWhatPassesWithoutIptables(guest, forbidden);
            assertThatRulesOutlastTheDaemon(guest);
        }
    }

    /** As in the moments when libvirt applies another VM's filter. */
    private static void assertWhatPassesWithoutIptables(Guest guest, Map<String, String> forbidden) throws Exception {
        guest.client().run("echo 0 >" + FILTERING);
        try {
            assertThat(Probes.succeeding(guest, forbidden))
                    .containsExactlyInAnyOrder("ping of a", "ping of b", "a high port of a", "a high port of b");
        } finally {
            guest.client().run("echo 1 >" + FILTERING);
        }
    }

    private static void assertThatRulesOutlastTheDaemon(Guest guest) throws Exception {
        Host host = SITE.hostOf(1, 1);
        host.restartDaemon();
        host.virsh("list");
        assertThat(guest.from(SITE.hostOf(1, 2))
                        .attempt(connects(host.address, 22))
                        .said())
                .contains("timed out");
    }

    @Test
    void withoutIsolationTheDefaultNetworkLeadsEverywhere() throws Exception {
        SITE.newServer("isolation: off\n").start();
        SITE.request("-t now -d 1h -c 0.6");
        SITE.request("-t now -d 1h -c 0.6");
        SITE.request("-t now -d 1h -c 0.3");
        Guest neighbour =
                SITE.guest(SITE.guest(1, 1).client() == SITE.guest(3, 1).client() ? 1 : 2, 1);
        assertOnlyTheLanIsOpen(SITE.guest(3, 1), neighbour, false);
    }

    private void assertOnlyTheLanIsOpen(Guest guest, Guest other, boolean isolates) throws Exception {
        Map<String, String> forbidden = waysToMachines();
        Map<String, String> allowed = waysOut();
        addWaysTo(other, forbidden);
        if (guest.address().startsWith("192.168.122.")) {
            forbidden.put("SSH of the gateway", connects("192.168.122.1", 22));
            allowed.put("DNS of the gateway", "nslookup -type=a " + guest.client().name + " 192.168.122.1");
            allowed.put("DHCP", "udhcpc -i eth0 -n -q -s /bin/true 2>&1 | grep 'lease of " + guest.address() + " '");
        }
        assertWays(guest, isolates, forbidden, allowed);
    }

    @ParameterizedTest
    @ValueSource(strings = {Site.BRIDGE, "network: default\n"})
    void addressesAndIsolationOutlastAMigrationAndAResumption(String network) throws Exception {
        RunningSite server = SITE.newServer(network + CONSOLIDATING).start();
        SITE.request("-d 1h -c 0.4 --preemptible");
        SITE.request("-d 1h -c 0.6");
        server.awaitVm(2, 1, "running");
        SITE.request("-d 1h -c 0.5 --preemptible");
        List<String> addresses =
                List.of(SITE.guest(1, 1).address(), SITE.guest(3, 1).address());
        assertThat(SITE.hostOf(1, 1)).isNotSameAs(SITE.hostOf(3, 1));
        SITE.guest(1, 1).run("qemu-ga -d");

        server.run("cancel-lease", "-l", 2);
        server.awaitLog("has moved live");
        server.await("both are on one host", () -> SITE.hostOf(1, 1) == SITE.hostOf(3, 1));
        assertKeptApart(addresses);

        SITE.request("-t +8s -d 4s -n 2");
        server.awaitVm(1, 1, "saved");
        server.awaitVm(3, 1, "saved");
        assertThat(SITE.addressOf(1, 1)).isEqualTo(addresses.get(0));
        assertKeptApart(addresses);
        assertThat(secondsBehind(SITE.guest(1, 1))).as("with an agent").isLessThan(4);
        assertThat(secondsBehind(SITE.guest(3, 1))).as("without one").isGreaterThan(5);
    }

    private void assertKeptApart(List<String> addresses) throws Exception {
        Guest first = SITE.guest(1, 1);
        Guest second = SITE.guest(3, 1);
        assertThat(List.of(first.address(), second.address())).isEqualTo(addresses);
        assertThat(first.run("cat boots") + second.run("cat boots")).isEqualTo("bootboot");
        assertOnlyTheLanIsOpen(first, second, true);
        assertOnlyTheLanIsOpen(second, first, true);
    }

    private static long secondsBehind(Guest guest) throws Exception {
        long before = Instant.now().getEpochSecond();
        return before - Long.parseLong(guest.run("date +%s"));
    }
}
