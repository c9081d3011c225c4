package haizea.opennebula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import haizea.config.options.Configuration;
import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.formats.xmlrpc.Call;
import haizea.formats.xmlrpc.XmlRpcReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Feeds the client what real daemons answered. {@code -Drecorded=FOLDER} names the recordings. */
@EnabledIfSystemProperty(named = "recorded", matches = ".+", disabledReason = "no recordings were given")
class RecordedTrafficTest {
    private final Path folder = Path.of(System.getProperty("recorded", ""));
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final Map<String, Deque<Path>> answers = new ConcurrentHashMap<>();
    private HttpServer http;
    private Oned oned;

    @BeforeEach
    void listen() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/RPC2", exchange -> {
            Call call = XmlRpcReader.call(exchange.getRequestBody());
            calls.add(call);
            Path next = answers.getOrDefault(call.method(), new ArrayDeque<>()).poll();
            byte[] body = Files.readAllBytes(next != null ? next : file("47", "response"));
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        http.start();
        oned = new Oned(
                Configuration.defaults(),
                Map.of(
                        "ONE_AUTH",
                        "oneadmin:throwaway",
                        "ONE_XMLRPC",
                        "http://127.0.0.1:" + http.getAddress().getPort()));
    }

    @AfterEach
    void stop() {
        http.stop(0);
    }

    private Path file(String step, String kind) throws IOException {
        Path prefix = folder.resolve(step);
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(prefix.getParent(), prefix.getFileName() + "-*." + kind + ".xml")) {
            return files.iterator().next();
        }
    }

    private Call request(String step) throws IOException {
        return XmlRpcReader.call(new ByteArrayInputStream(Files.readAllBytes(file(step, "request"))));
    }

    private void play(String... steps) throws IOException {
        for (String step : steps) {
            answers.computeIfAbsent(request(step).method(), method -> new ArrayDeque<>())
                    .add(file(step, "response"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "6.10.0/"})
    void readsThePools(String version) throws IOException {
        play(version + "04", version + "08", version + "15");
        Pools pools = new Pools(oned);
        Map<String, OneHost> hosts = pools.hosts(false);
        SortedMap<Integer, OneVm> vms = pools.vms();

        assertThat(hosts.keySet()).containsExactly("node0", "node1");
        assertThat(hosts.get("node1").capacity()).isEqualTo(Capacity.of(200, 4096));
        Applicants applicants = new Applicants(Configuration.defaults(), ZoneOffset.UTC);
        applicants.sort(List.copyOf(vms.values()), hosts.values(), OneVm::createdAt, 0);
        List<LeaseRequest> requests =
                applicants.sort(List.copyOf(vms.values()), hosts.values(), OneVm::createdAt, 60_000).complete().stream()
                        .map(application -> application.request(vms.get(0).createdAt()))
                        .toList();
        assertThat(requests)
                .extracting(LeaseRequest::type)
                .containsExactly(LeaseType.ADVANCE_RESERVATION, LeaseType.BEST_EFFORT, LeaseType.IMMEDIATE);
        assertThat(requests.get(0).timing().start()).isEqualTo(vms.get(0).createdAt() + 30);
        assertThat(requests.get(0).nodes()).isEqualTo(Nodes.of(1, Capacity.of(150, 1024)));
        assertThat(pools.vm(0).orElseThrow().isRunning()).isTrue();
    }

    @Test
    void givesTheRecordedOrdersAndFollowsTheStates() throws IOException {
        play("10", "14", "15", "15", "25", "26", "28", "15", "32", "33");
        VmOrders orders = new VmOrders(oned);

        orders.deploy(0, 0);
        orders.stop(0);
        orders.migrate(0, 1);

        assertThat(calls)
                .filteredOn(call -> !call.method().equals("one.vm.info"))
                .containsExactly(request("14"), request("25"), request("32"));
        assertThat(answers.values()).allMatch(Collection::isEmpty);
    }

    @Test
    void tellsWhatHoldsAHost() throws IOException {
        play("18", "37", "36", "41", "19");
        Pools pools = new Pools(oned);

        assertThat(pools.vm(0).orElseThrow().holdsHost()).isTrue();
        assertThat(pools.vm(2).orElseThrow())
                .matches(OneVm::hasFailed)
                .matches(vm -> vm.error().contains("DEPLOY"));
        assertThat(pools.vm(0)).isEmpty();
        assertThat(pools.vm(999)).isEmpty();
        OneHost host = OneHost.of(oned.document("host.info", 0), Map.of());
        assertThat(host.report(Map.of()).foreign().amount("CPU")).isEqualTo(150);
        assertThat(host.report(Map.of("0", Capacity.of(150, 1024))).foreign()).isEqualTo(Capacity.NOTHING);
        assertThat(Requirement.parse("FREE_CPU > 100 & CLUSTER = default").test(host.facts()))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "20,2048",
        "6.10.0/20,2048",
        "27,2048",
        "34,2048",
        "38,2048",
        "40,256",
        "42,1024",
        "43,2048",
        "44,512",
        "45,512",
        "46,-501",
        "47,-506"
    })
    void readsEachKindOfError(String step, int code) throws IOException {
        play(step);
        String method = request(step).method().replaceFirst("^one\\.", "");

        assertThatThrownBy(() -> oned.call(method))
                .isInstanceOfSatisfying(
                        Oned.Refused.class, refused -> assertThat(refused.code).isEqualTo(code));
    }
}
