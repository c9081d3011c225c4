package haizea.it.site;

import haizea.it.support.RunningSite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A site as a lab has it: a head for the server, the hosts {@code a} and {@code b}, and a router with DHCP, on one LAN.
 * A test class registers it in a static field, and then runs only with {@code -Dsite}, as root. Only the test's own
 * thread is on the LAN. After each test the server is stopped, and the hosts are on and empty.
 */
final class Site implements ExecutionCondition, BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    static final String HEAD = "192.0.2.1";
    static final String ROUTER = "192.0.2.254";

    /** An address beyond the router. */
    static final String OUTSIDE = "198.51.100.1";

    /** The router's DHCP hands out other addresses. */
    static final String BRIDGE =
            "network: bridge:br0\naddresses: 192.0.2.200-192.0.2.209/24\ngateway: " + ROUTER + "\n";

    private static final String CONFIGURATION = """
            [general]
            mode: libvirt
            [scheduling]
            policy-preemption: ar-preempts-everything
            suspension: all
            migration: yes
            suspend-rate: 64
            resume-rate: 64
            [simulation]
            imagetransfer-bandwidth: 1000
            [enactment]
            vacate-margin: 2
            poll-interval: 1
            [libvirt]
            hosts: qemu+tls://192.0.2.11/system?pkipath=%1$s name=a
                qemu+tls://192.0.2.12/system?pkipath=%1$s name=b
            image-dir: %2$s
            default-image: linux.qcow2
            virtualization: emulation
            reserved-cpu: %3$d
            reserved-memory: 0
            min-free-space: 16
            disk-size: 0
            """;

    private final List<Machine> machines = new ArrayList<>();
    private Path root;
    private Lan lan;
    private Certificates certificates;
    private int servers;

    Host a;
    Host b;
    Machine router;
    RunningSite server;

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return Boolean.getBoolean("site")
                ? ConditionEvaluationResult.enabled("-Dsite")
                : ConditionEvaluationResult.disabled("it needs -Dsite, root, and the packages that .ci/run names");
    }

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        root = Files.createTempDirectory("site");
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.copy(GuestImage.file(), Files.createDirectory(images()).resolve("linux.qcow2"));
        certificates = new Certificates(root.resolve("pki"));
        certificates.issue("client", HEAD);
        lan = new Lan(HEAD);
        router = new Machine(
                "router", ROUTER, root.resolve("router"), "router.sh", ROUTER, "192.0.2.100", "192.0.2.149", OUTSIDE);
        a = new Host("a", "192.0.2.11", root.resolve("a"));
        b = new Host("b", "192.0.2.12", root.resolve("b"));
        machines.addAll(List.of(router, a, b));
        router.powerOn();
        for (Host host : hosts()) {
            certificates.install(host);
            host.powerOn();
            host.install();
            host.run("ip address add " + host.storageAddress() + "/32 dev lo");
            router.run("ip route add " + host.storageAddress() + " via " + host.address);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        if (server != null) {
            server.close();
            Files.writeString(
                    Files.createDirectories(Path.of("target/site-logs"))
                            .resolve(context.getRequiredTestMethod().getName() + "-" + servers + ".log"),
                    server.log());
            server = null;
        }
        for (Host host : hosts()) {
            if (!host.isOn()) {
                host.powerOn();
            }
            for (String domain : host.domains()) {
                host.attempt("virsh", "destroy", domain);
            }
            host.run("rm -f /var/lib/libvirt/haizea/*; virsh pool-refresh haizea");
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        for (Machine machine : machines) {
            machine.powerOff();
        }
        if (lan != null) {
            lan.close();
        }
        Shell.run("rm", "-rf", root);
    }

    List<Host> hosts() {
        return List.of(a, b);
    }

    Path images() {
        return root.resolve("images");
    }

    /** The folder that the latest server runs in, which is also its home. */
    Path home() {
        return root.resolve("server" + servers);
    }

    /** Each host offers one core. The text goes on in {@code [libvirt]}, and may open other sections. */
    String configuration(String more) throws Exception {
        int cores = Integer.parseInt(a.virsh("nodeinfo").replaceAll("(?s).*?CPU\\(s\\): *(\\d+).*", "$1"));
        return CONFIGURATION.formatted(certificates.folder(), images(), 100 * (cores - 1)) + more;
    }

    /** A server with a new store, which is yet to be started. */
    RunningSite newServer(String more) throws Exception {
        servers++;
        server = new RunningSite(home(), configuration(more));

        return server;
    }

    /** The private one of a pair of SSH keys, which is made at its first use. */
    Path key(String name) throws Exception {
        Path key = root.resolve("key-" + name);
        if (!Files.exists(key)) {
            Shell.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", key);
        }
        return key;
    }

    /** Asks for a lease of guests that accept the usual key. A VM takes a whole host unless the flags say otherwise. */
    String request(String flags) throws Exception {
        return server.run(
                "request-lease", (Object[]) ("-m 160 --ssh-key " + key("usual") + ".pub " + flags).split(" "));
    }

    Host hostOf(int lease, int vm) {
        return Map.of("a", a, "b", b).get(server.vm(lease, vm, "host"));
    }

    /** Waits until a VM, counted from 1, runs and takes the usual key. */
    Guest guest(int lease, int vm) throws Exception {
        return guest(lease, vm, key("usual"));
    }

    Guest guest(int lease, int vm, Path key) throws Exception {
        server.awaitVm(lease, vm, "running");

        Guest guest = new Guest(hostOf(lease, vm), addressOf(lease, vm), key);
        server.await(
                "the guest at " + guest.address() + " takes a login",
                () -> guest.attempt("true").succeeded());
        return guest;
    }

    /** As the server shows it. */
    String addressOf(int lease, int vm) {
        return server.vm(lease, vm, "addresses").replaceAll("[\\[\\]]", "");
    }
}
