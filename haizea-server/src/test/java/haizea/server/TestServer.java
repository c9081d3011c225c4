package haizea.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.core.lease.Nodes;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.XmlRpcClient;
import haizea.server.access.TokenFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** A real server on a free loopback port, with a clock that the test sets. */
final class TestServer extends Clock implements AutoCloseable {
    static final Instant START = Instant.parse("2027-03-01T09:00:00Z");

    final StringWriter log = new StringWriter();
    private final Path folder;
    private volatile Clocks clocks = new Clocks(0, 0);

    /** What a thread's last look at the time saw, so that the engine reads both clocks at one instant. */
    private final ThreadLocal<Clocks> seen = new ThreadLocal<>();

    private record Clocks(long seconds, long monotonicSeconds) {}

    private Server server;

    TestServer(Path folder) {
        this.folder = folder;
    }

    /** Stops it if it runs. Each option is {@code section.name: value}. */
    TestServer start(String... options) throws IOException {
        close();
        Stream<String> usual = Stream.of(
                "simulation.resources: 4 CPU:100 Memory:1024",
                "scheduling.policy-preemption: ar-preempts-be",
                "server.port: 0",
                "general.persistence-file: " + folder.resolve("leases.dat"),
                "server.token-file: " + tokens().path());
        List<String> lines = Stream.concat(usual, Stream.of(options))
                .map(option -> "[" + option.replaceFirst("\\.", "]\n"))
                .toList();
        Configuration config = Configuration.read(Files.write(folder.resolve("server.conf"), lines), warning -> {});
        PrintWriter out = new PrintWriter(log);
        server = Server.start(
                config, null, new Console(out, out, false), out, this, () -> 1000 * seen.get().monotonicSeconds);
        return this;
    }

    TokenFile tokens() {
        return new TokenFile(folder.resolve("tokens"));
    }

    URI url() {
        return URI.create(server.url());
    }

    XmlRpcClient client(String authorization) {
        return new XmlRpcClient(url(), authorization, null);
    }

    Object call(String method, Object... parameters) throws IOException {
        return client(null).call(method, parameters);
    }

    static String xml(int vms, String start, String duration) {
        String when = start.isEmpty() ? "" : start.equals("now") ? "<now/>" : "<exact time='" + start + "'/>";
        return "<lease preemptible='" + start.isEmpty() + "'><nodes><node-set numnodes='" + vms
                + "'><res type='CPU' amount='100'/>" + "<res type='Memory' amount='1024'/></node-set></nodes><start>"
                + when + "</start><duration time='" + duration + "'/></lease>";
    }

    ReportedLease submit(int vms, String start, String duration) throws IOException {
        return lease((Long) call("create_lease", xml(vms, start, duration)));
    }

    ReportedLease lease(long id) throws IOException {
        return ReportedLease.parse((String) call("get_lease", id));
    }

    List<Integer> ids(String method) throws IOException {
        return ((List<?>) call(method))
                .stream().map(xml -> ReportedLease.parse((String) xml).id()).toList();
    }

    /** Sets the clock. A running server has seen it on return, because it has refused a change since. */
    TestServer setClock(long secondsFromStart) {
        return set(new Clocks(secondsFromStart, clocks.monotonicSeconds));
    }

    /** Lets that much time pass in one go, as if the engine had been busy. */
    TestServer stallUntil(long secondsFromStart) {
        return set(new Clocks(secondsFromStart, clocks.monotonicSeconds + secondsFromStart - clocks.seconds));
    }

    TestServer runUntil(long secondsFromStart) {
        while (clocks.seconds < secondsFromStart) {
            stallUntil(Math.min(secondsFromStart, clocks.seconds + 50));
        }
        return this;
    }

    void reload() {
        server.reload();
    }

    private TestServer set(Clocks later) {
        clocks = later;
        if (server != null) {
            assertThatThrownBy(() -> call("create_lease", xml(Nodes.MAX_COUNT, "", "00:00:01")))
                    .isInstanceOf(Fault.class);
        }
        return this;
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
            server = null;
        }
    }

    @Override
    public Instant instant() {
        seen.set(clocks);
        return START.plusSeconds(seen.get().seconds);
    }

    @Override
    public ZoneId getZone() {
        return ZoneId.of("Europe/Madrid");
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
