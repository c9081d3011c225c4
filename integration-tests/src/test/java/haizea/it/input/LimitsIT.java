package haizea.it.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.formats.io.Json;
import haizea.formats.xmlrpc.HttpEndpoint;
import haizea.it.support.Terminal;
import haizea.tools.benchmark.ServerUnderTest;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each stated limit, and input that is large within them, in a process with caps on its heap and its CPU time. */
@EnabledIfSystemProperty(named = "limits", matches = ".*", disabledReason = "it takes minutes; give -Dlimits")
class LimitsIT {
    private static final String CAPPED = "ulimit -t 60; HAIZEA_JAVA_OPTS=-Xmx256m exec \"$0\" \"$@\"";
    private static final Path BIN = Path.of("../bin").toAbsolutePath();
    private static final int MEGA = 1 << 20;
    private static final String REPLAY =
            "[simulation]\nclock: simulated\nresources: 4 CPU:100 Memory:1024\n[general]\nloglevel: status\n[tracefile]\ntracefile: a.lwf\n";
    private static final String JOB = "1 0 0 10 1 -1 -1 1 10 -1 1 1 1 1 1 1 -1 -1";
    private static final String SET = "<node-set numnodes='%d'><res type='CPU' amount='%d'/></node-set>";

    @TempDir
    Path folder;

    private static String lease(String sets, String duration, String more) {
        return "<lease><nodes>" + sets + "</nodes><duration time='" + duration + "'/>" + more + "</lease>";
    }

    private static String trace(String hosts, String lease) {
        return "<lease-workload><site><nodes>" + hosts
                + "</nodes></site><lease-requests><lease-request arrival='0:00:00'>" + lease
                + "</lease-request></lease-requests></lease-workload>";
    }

    private static String small(String more) {
        return trace(SET.formatted(1, 100), lease(SET.formatted(1, 100), "1:00:00", more));
    }

    private static String many(int count, IntFunction<String> each) {
        return IntStream.range(0, count).mapToObj(each).collect(Collectors.joining());
    }

    /** With an empty refusal it must succeed. */
    private static Arguments file(String what, String name, String text, String refusal) {
        return Arguments.of(what, name, text, refusal);
    }

    static Stream<Arguments> traces() {
        IntFunction<String> kinds = count -> "<node-set numnodes='1'>"
                + many(count - 2, kind -> "<res type='r" + kind + "' amount='1'/>") + "</node-set>";
        String one = lease(SET.formatted(1, 100), "1:00:00", "");
        String unlike = many(10_000, set -> SET.formatted(100, 100 + set));
        return Stream.of(
                file(
                        "1,000,000 hosts and VMs",
                        "a.lwf",
                        trace(SET.formatted(1_000_000, 100), lease(SET.formatted(1_000_000, 100), "1:00:00", "")),
                        ""),
                file("a host more", "a.lwf", trace(SET.formatted(1_000_001, 100), one), "1000000"),
                file(
                        "10,000 sets of hosts",
                        "a.lwf",
                        trace(unlike, lease(SET.formatted(1_000_000, 100), "1:00:00", "")),
                        ""),
                file(
                        "10,000 sets of VMs",
                        "a.lwf",
                        trace(SET.formatted(1_000_000, 20_000), lease(unlike, "1:00:00", "")),
                        ""),
                file("10,000 sets of both", "a.lwf", trace(unlike, lease(unlike, "1:00:00", "")), ""),
                file("2,000,000 node-sets", "a.lwf", trace(SET.formatted(1, 100).repeat(2_000_000), one), "10000"),
                file("64 kinds", "a.lwf", trace(kinds.apply(64), one), ""),
                file("65 kinds", "a.lwf", trace(kinds.apply(65), one), "64"),
                file(
                        "the largest amounts",
                        "a.lwf",
                        trace(
                                SET.formatted(1_000_000, 1_000_000_000_000L),
                                lease(SET.formatted(1_000_000, 1_000_000_000_000L), "100000:00:00:00", "")),
                        ""),
                file("a larger amount", "a.lwf", trace(SET.formatted(1, 1_000_000_000_001L), one), "1000000000000"),
                file(
                        "a longer duration",
                        "a.lwf",
                        trace(SET.formatted(1, 100), lease(SET.formatted(1, 100), "100000:00:00:01", "")),
                        "100000 days"),
                file("nesting of 50", "a.lwf", small("<remark>".repeat(50) + "</remark>".repeat(50)), ""),
                file("nesting of 1,000,000", "a.lwf", small("<remark>".repeat(1_000_000)), "50 deep"),
                file(
                        "a number of 10 MB",
                        "a.lwf",
                        small("<extra><attr name='work' value='" + "1".repeat(10 * MEGA) + "'/></extra>"),
                        "expected a number"),
                file("100,000 unknown names", "a.lwf", small(many(100_000, name -> "<remark" + name + "/>")), ""),
                file("the longest line", "a.swf", JOB + " ".repeat(65_534 - JOB.length()) + "\n", ""),
                file("a line of 100 MB", "a.swf", JOB + " ".repeat(100 * MEGA), "65534"),
                file("a line of 100 MB", "a.txt", " ".repeat(100 * MEGA), "65536"));
    }

    static Stream<Arguments> settings() {
        int room = MEGA - 1000;
        String multi = "[multi]\ntracefiles: a.lwf\n[vary]\n";
        String recipe =
                "[general]\nseed: 1\n[nodes]\nresources: CPU:100\ndistribution: uniform\nvalues: 1\n[duration]\ndistribution: uniform\nvalues: 60\n[numleases]\ndistribution: uniform\nvalues: 1\ntype: interval\nnumleases: ";
        return Stream.of(
                file("100 MB", "a.conf", "#".repeat(100 * MEGA), "1048576"),
                file("all comments", "a.conf", REPLAY + "#\n".repeat(room / 2), ""),
                file("all continued", "a.conf", REPLAY + "[server]\nhost-names: a\n" + " a\n".repeat(room / 3), ""),
                file(
                        "all spaces",
                        "a.conf",
                        REPLAY + "[simulation]\nresources: 4 CPU:100" + " ".repeat(room) + "Memory:1",
                        ""),
                file(
                        "all digits",
                        "a.conf",
                        REPLAY + "[scheduling]\nsuspend-rate: " + "1".repeat(room),
                        "expected a number"),
                file("all open references", "a.conf", REPLAY + "[server]\nhost-names: " + "%(".repeat(room / 2), ""),
                file(
                        "all references",
                        "a.conf",
                        REPLAY + "[DEFAULT]\n"
                                + many(40_000, name -> "v" + name + ": %(v" + (name + 1) % 40_000 + ")s\n"),
                        ""),
                file(
                        "references that multiply",
                        "a.conf",
                        REPLAY + "[server]\nhost-names: %(v0)s\n"
                                + many(8, name -> "v" + name + ": " + ("%(v" + (name + 1) + ")s").repeat(50) + "\n")
                                + "v8:",
                        "too far"),
                file(
                        "all limits",
                        "a.conf",
                        REPLAY + many(30_000, user -> "[limits user u" + user + "]\nmax-vms: 1\n"),
                        ""),
                file("100,000 runs", "a.multi", multi + "seed: 1..100000", ""),
                file(
                        "more runs",
                        "a.multi",
                        multi + "seed: 1..99999\n"
                                + Stream.of(
                                                "suspend-rate",
                                                "resume-rate",
                                                "trial-run",
                                                "least-run",
                                                "repair-time",
                                                "load-window",
                                                "rate")
                                        .map(name -> name + ": 1..99999\n")
                                        .collect(Collectors.joining()),
                        "100000"),
                file("more leases", "a.recipe", recipe + "10000001", "10000000"),
                file("1,000,000 leases", "a.recipe", recipe + "1000000", ""),
                file("all spaces", "a.template", "% for" + " ".repeat(65_000) + "!", "cannot follow"),
                file("all values", "a.template", "#!/bin/sh\n" + "${count} ".repeat(7000), ""),
                file("100 MB", "a.template", "#".repeat(100 * MEGA), "65536"));
    }

    @ParameterizedTest(name = "{1}: {0}")
    @MethodSource({"traces", "settings"})
    void aFile(String what, String name, String text, String refusal) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("a.lwf"), small(""));
        Files.writeString(folder.resolve("a.multi"), "[multi]\ntracefiles: a.lwf");
        Files.writeString(
                folder.resolve("a.conf"),
                name.equals("a.lwf")
                        ? REPLAY.replace("4 CPU:100 Memory:1024", "in-tracefile")
                        : name.equals("a.swf") ? REPLAY.replace("a.lwf", name) : "");
        Files.writeString(folder.resolve(name), text);
        String command = switch (name) {
            case "a.txt" -> "haizea-lwf2xml -i a.txt";
            case "a.multi" -> "haizea-generate-scripts -c a.multi -d etc -t shell";
            case "a.template" -> "haizea-generate-scripts -c a.multi -d etc -t a.template";
            case "a.recipe" -> "haizea-lwf-generate -c a.recipe -o b.lwf.gz";
            default -> "haizea -c a.conf";
        };

        Terminal result = Terminal.launch(folder, capped(command).toArray());

        String said = StringUtils.abbreviate(result.err(), 500);
        assertThat(result.status()).as(name + ", " + what + ": " + said).isEqualTo(refusal.isEmpty() ? 0 : 1);
        assertThat(said).as(name + ", " + what).contains(refusal);
    }

    private static List<String> capped(String command) {
        List<String> words = new ArrayList<>(List.of("sh", "-c", CAPPED));
        words.addAll(List.of(command.split(" ")));
        words.set(3, BIN.resolve(words.get(3)).toString());
        return words;
    }

    private ServerUnderTest server() throws IOException {
        Files.writeString(
                folder.resolve("a.conf"),
                "[general]\nloglevel: status\n[server]\nport: 0\nmax-leases: 100000\nrequest-timeout: 5\n[simulation]\nresources: 10000 CPU:400 Memory:4096");
        ProcessBuilder command = new ProcessBuilder(capped("haizea --fg -c a.conf")).directory(folder.toFile());
        command.environment().put("HOME", folder.toString());
        return new ServerUnderTest(command);
    }

    /** The answer, or the refusal. */
    private static String post(ServerUnderTest server, String path, String body) throws IOException {
        try (InputStream in = new HttpEndpoint(server.url().resolve(path), null, null, 0)
                .send("POST", Map.of(), body.getBytes(UTF_8))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (HttpEndpoint.StatusException e) {
            return e.getMessage();
        }
    }

    @Test
    void theSizeOfARequest() throws IOException {
        try (ServerUnderTest server = server()) {
            IOFunction<String, String> ask = xml -> post(server, "/api/v1/leases", Json.write(Map.of("xml", xml)));
            IntFunction<String> extra = length -> lease(
                    SET.formatted(1, 1),
                    "1:00:00",
                    "<extra><attr name='a' value='" + "x".repeat(length) + "'/></extra>");
            IntFunction<String> nested = depth -> "<methodCall><methodName>test_func</methodName><params><param><value>"
                    + "<array><data><value>".repeat(depth) + "</value></data></array>".repeat(depth)
                    + "</value></param></params></methodCall>";
            assertThat(post(server, "/RPC2", nested.apply(32))).doesNotContain("fault");
            assertThat(post(server, "/RPC2", nested.apply(6000))).contains("32 deep");
            assertThat(post(server, "/api/v1/leases", "{\"name\":" + "[".repeat(200_000)))
                    .startsWith("HTTP 400");
            assertThat(post(
                            server,
                            "/api/v1/leases",
                            "{\"duration\": 1, \"resources\": \"" + " ".repeat(262_000) + "\"}"))
                    .contains("Active");
            assertThat(post(server, "/api/v1/leases", " ".repeat(262_145))).startsWith("HTTP 413");
            assertThat(ask.apply(lease(many(100, set -> SET.formatted(100, 100 + set)), "100000:00:00:00", "")))
                    .contains("Active");
            assertThat(ask.apply(lease(SET.formatted(10_001, 1), "1:00:00", "")))
                    .contains("the limit is 10000");
            assertThat(ask.apply(lease(SET.formatted(1, 1).repeat(101), "1:00:00", "")))
                    .contains("the limit is 100");
            assertThat(ask.apply(lease(SET.formatted(1, 1), "100000:00:00:01", "")))
                    .contains("100000 days");
            assertThat(ask.apply(extra.apply(8000))).contains("Active");
            assertThat(ask.apply(extra.apply(8192))).contains("the limit is 8192");
            assertThat(ask.apply(extra.apply(131_000).replace("'a'", "'ssh-key'")))
                    .contains("Active");
            assertThat(ask.apply(extra.apply(131_072).replace("'a'", "'ssh-key'")))
                    .contains("the limit is 131072");
        }
    }

    @Test
    void theNumberOfLeasesAndWindows() throws IOException {
        try (ServerUnderTest server = server()) {
            String series = "{\"start\": \"+%dm\", \"duration\": 60, \"repeat\": \"daily\", \"count\": %d}";
            assertThat(post(server, "/api/v1/leases", series.formatted(1, 501))).startsWith("HTTP 400");
            for (int window = 1; window <= 1001; window++) {
                assertThat(post(server, "/api/v1/maintenance", "{\"hosts\": " + window + ", \"duration\": 3600}"))
                        .contains(window <= 1000 ? "\"made\":true" : "1000 maintenance windows");
            }
            for (int count = 1; count <= 201; count++) {
                assertThat(post(server, "/api/v1/leases", series.formatted(100 + count, 500)))
                        .contains(count <= 200 ? "Ready" : "limit of 100000");
            }
        }
    }

    @Test
    void connectionsThatSendMostOfTheLargestBody() throws IOException {
        List<Socket> sockets = new ArrayList<>();
        try (ServerUnderTest server = server()) {
            byte[] most = ("POST /RPC2 HTTP/1.1\r\nHost: localhost\r\nContent-Length: 262144\r\n\r\n"
                            + " ".repeat(262_000))
                    .getBytes(UTF_8);
            while (sockets.size() < 1000) {
                sockets.add(new Socket(server.url().getHost(), server.url().getPort()));
                sockets.get(sockets.size() - 1).getOutputStream().write(most);
            }
            assertThat(server.client().call("test_func")).isEqualTo(0L);
            assertThat(sockets.get(999).getInputStream().readAllBytes())
                    .as("closed when its time is up")
                    .hasSizeLessThan(1000);
        } finally {
            IOUtils.close(sockets.toArray(Socket[]::new));
        }
    }
}
