package haizea.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.sun.net.httpserver.HttpServer;
import haizea.formats.io.Json;
import haizea.server.access.Caller;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JSON API over real HTTP. Every answer is also held to the schema that the server gives for it. */
class ApiTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final JsonSchemaFactory SCHEMAS = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);

    @TempDir
    Path folder;

    private TestServer server;
    private String token = "none";

    @BeforeEach
    void prepare() {
        server = new TestServer(folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(server.url().resolve(path.startsWith("/") ? path : "/api/v1/" + path))
                .header("Authorization", "Bearer " + token);
    }

    private HttpResponse<String> send(String route, String body, String... headers) throws Exception {
        HttpRequest.Builder request = to(route.split(" ")[1])
                .method(route.split(" ")[0], HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        return HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private Map<String, Object> ok(String route, String body, String... headers) throws Exception {
        HttpResponse<String> response = send(route, body, headers);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        Map<String, Object> answer = Json.object(response.body().getBytes(UTF_8));
        conforms(route, "200", response.body());
        return answer;
    }

    private static Object at(Object json, Object... path) {
        Object found = json;
        for (Object step : path) {
            found = step instanceof Integer index ? ((List<?>) found).get(index) : ((Map<?, ?>) found).get(step);
        }
        return found;
    }

    private void conforms(String route, String status, String body) throws Exception {
        JsonNode api = new ObjectMapper().readTree(send("GET openapi.json", "").body());
        String path = "/" + route.split("[ ?]")[1].replaceAll("\\d+", "{id}");
        ObjectNode schema = (ObjectNode) api.get("paths")
                .get(path)
                .get(route.split(" ")[0].toLowerCase(Locale.ROOT))
                .at("/responses/" + status + "/content/application~1json/schema");
        schema.set("components", api.get("components"));
        // A field that the document lacks is a fault too.
        schema.put("unevaluatedProperties", false);
        assertThat(SCHEMAS.getSchema(schema).validate(body, InputFormat.JSON))
                .as(body)
                .isEmpty();
    }

    private static List<Object> each(Object list, String field) {
        return ((List<?>) list).stream().map(item -> at(item, field)).toList();
    }

    private Map<String, Object> refused(int status, String route, String body) throws Exception {
        HttpResponse<String> response = send(route, body);
        assertThat(response.statusCode()).as(route + ": " + response.body()).isEqualTo(status);
        conforms(route, "default", response.body());
        return Json.object(response.body().getBytes(UTF_8));
    }

    private String refusal(int status, String route, String body) throws Exception {
        return (String) refused(status, route, body).get("error");
    }

    @Test
    void refusalsAndReasonsHaveCodes() throws Exception {
        String ann = server.tokens().create(new Caller("ann", false));
        String bob = server.tokens().create(new Caller("bob", false));
        server.start();
        assertThat(refused(401, "GET leases", "")).containsEntry("code", "unauthorized");
        token = ann;
        assertThat(ok("POST leases", "{'duration': '1h', 'vms': 5}"))
                .containsEntry("reason_code", "too_large_for_site");
        assertThat(ok("POST leases", "{'duration': '1h', 'vms': 4, 'start': 'now'}"))
                .containsEntry("reason_code", null);
        assertThat(ok("POST leases", "{'duration': '1h', 'vms': 4, 'start': '+1h'}"))
                .containsEntry("waits_for_code", "start_time");
        assertThat(ok("POST leases", "{'duration': '1h'}")).containsEntry("waits_for_code", "no_room");

        assertThat(refused(409, "POST leases/2", "{'duration': '+1h'}"))
                .containsEntry("code", "not_schedulable")
                .containsEntry("reason_code", "no_room");
        assertThat(refused(409, "POST leases", "{'duration': 60, 'start': '+1m', 'repeat': 'daily', 'count': 2}"))
                .containsEntry("code", "series_conflict")
                .containsEntry("reason_code", "no_room");
        assertThat(refused(409, "DELETE leases/1", ""))
                .containsEntry("code", "wrong_state")
                .doesNotContainKey("reason_code");
        assertThat(refused(404, "GET leases/9", "")).containsEntry("code", "not_found");
        assertThat(refused(404, "GET images", "")).containsEntry("code", "not_supported");
        assertThat(refused(400, "POST leases", "{'vms': 1}")).containsEntry("code", "bad_request");
        assertThat(refused(413, "POST leases", " ".repeat(300_000))).containsEntry("code", "too_large");
        assertThat((String) server.client("Bearer " + ann).call("get_lease", 1))
                .contains("reason-code=\"too_large_for_site\"");
        token = bob;
        assertThat(refused(403, "DELETE leases/2", "")).containsEntry("code", "not_owner");
    }

    @Test
    void onlyAnAdminOverridesLimits() throws Exception {
        String root = server.tokens().create(new Caller("root", true));
        token = server.tokens().create(new Caller("ann", false));
        server.start();
        assertThat(ok("POST leases", "{'duration': '1h'}")).containsEntry("overridden_by", null);
        assertThat(refused(403, "POST leases", "{'duration': '1h', 'override_limits': true}"))
                .containsEntry("code", "admin_only");
        assertThat(refused(403, "POST leases/1", "{'duration': '2h', 'override_limits': true}"))
                .containsEntry("code", "admin_only");
        token = root;
        assertThat(ok("POST leases", "{'duration': '1h', 'user': 'ann', 'override_limits': true}"))
                .containsEntry("user", "ann")
                .containsEntry("overridden_by", "root");
        assertThat(ok("POST leases/1", "{'duration': '2h', 'override_limits': true}"))
                .containsEntry("overridden_by", "root");
    }

    @Test
    void aUserChangesNoOtherUsersLeaseThroughAnyInterface() throws Exception {
        String ann = server.tokens().create(new Caller("ann", false));
        String bob = server.tokens().create(new Caller("bob", false));
        server.start();
        token = ann;
        ok("POST leases", "{'start': 'now', 'duration': '1h'}");
        ok("POST leases", "{'start': '+2h', 'duration': 60, 'repeat': 'daily', 'count': 2}");
        Object before = ok("GET leases", "");

        token = bob;
        for (String body : List.of("{'duration': '+1m'}", "{'vms': 2}", "{'end': true}")) {
            refusal(403, "POST leases/1", body);
        }
        refusal(403, "DELETE leases/1", "");
        refusal(403, "DELETE series/2", "");
        refusal(403, "POST maintenance", "{'hosts': '1', 'force': true}");
        assertThatThrownBy(() -> server.client("Bearer " + bob).call("cancel_lease", 1))
                .hasMessageContaining("another user");
        assertThatThrownBy(() -> server.client("Bearer " + bob).call("notify_event", 1, 0, 0))
                .hasMessageContaining("another user");
        assertThat(ok("GET leases", "")).isEqualTo(before);
        assertThat(ok("POST leases", "{'duration': 1, 'user': 'ann'}")).containsEntry("user", "bob");

        token = "none";
        refusal(401, "GET events", "");
        assertThat(Stream.of("/metrics", "/healthz")
                        .map(path -> HTTP.sendAsync(to(path).build(), HttpResponse.BodyHandlers.ofString())
                                .join()
                                .statusCode()))
                .containsExactly(401, 200);
    }

    @Test
    void aRetriedSubmissionMakesOneLeaseAlsoAfterARestart() throws Exception {
        server.start();
        List<CompletableFuture<HttpResponse<String>>> tries = Stream.generate(() -> HTTP.sendAsync(
                        to("leases")
                                .header("Idempotency-Key", "k")
                                .POST(HttpRequest.BodyPublishers.ofString("{\"duration\": 60}"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString()))
                .limit(8)
                .toList();
        tries.forEach(answer -> assertThat(answer.join().body()).startsWith("{\"id\":1,"));
        server.start();

        assertThat(ok("POST leases", "{'duration': 60}", "Idempotency-Key", "k"))
                .containsEntry("id", 1);
        assertThat(send("POST leases", "{'duration': 61}", "Idempotency-Key", "k")
                        .statusCode())
                .isEqualTo(409);
        assertThat(ok("POST leases", "{'duration': 60}", "Idempotency-Key", "other"))
                .containsEntry("id", 2);
    }

    @Test
    void aSeriesKeepsItsTimeOfDayAcrossBothChangesOfTheClocks() throws Exception {
        server.start();
        String daily = "', 'duration': '1h', 'vms': 4, 'repeat': 'daily', 'count': 3";

        assertThat(each(
                        ok("POST leases", "{'start': '2027-03-27 02:30" + daily + "}")
                                .get("occurrences"),
                        "start"))
                .containsExactly("2027-03-27T02:30:00+01:00", "2027-03-28T03:30:00+02:00", "2027-03-29T02:30:00+02:00");
        assertThat(each(
                        ok("POST leases", "{'start': '2027-10-30 02:30" + daily + "}")
                                .get("occurrences"),
                        "start"))
                .containsExactly("2027-10-30T02:30:00+02:00", "2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00");
        assertThat(each(
                        ok(
                                        "POST leases",
                                        "{'start': '2027-03-08 09:00', 'zone': 'america/new_york', 'duration': 60, 'repeat': 'Mon', 'until': '2027-03-29'}")
                                .get("occurrences"),
                        "start"))
                .containsExactly(
                        "2027-03-08T15:00:00+01:00",
                        "2027-03-15T14:00:00+01:00",
                        "2027-03-22T14:00:00+01:00",
                        "2027-03-29T15:00:00+02:00");

        assertThat(refusal(409, "POST leases", "{'start': '2027-03-25 02:30" + daily + "}"))
                .contains("nothing was booked", "2027-03-27T02:30");
        ok("POST leases/2", "{'start': '2027-03-28 12:00'}");
        ok("DELETE leases/1", "");
        server.start();
        assertThat(each(ok("GET series/1", "").get("occurrences"), "start"))
                .containsExactly(null, "2027-03-28T12:00:00+02:00", "2027-03-29T02:30:00+02:00");
        assertThat(ok("DELETE series/1", "")).containsEntry("cancelled", List.of(2, 3));
        assertThat(ok("POST leases", "{'duration': 1}")).containsEntry("id", 11);
    }

    @Test
    void changesMaintenanceHistoryAndUsageOutliveARestart() throws Exception {
        server.start("scheduling.migration: yes", "events.end-notice: 100");
        ok("POST leases", "{'start': 'now', 'duration': 200, 'vms': 2}");
        server.runUntil(150);
        ok("POST leases/1", "{'duration': '+100s', 'vms': 3}");
        assertThat(ok("POST maintenance", "{'hosts': '1-2'}")).containsEntry("made", false);
        assertThat(ok("POST maintenance", "{'hosts': 'simul-1', 'reason': 'disk'}"))
                .containsEntry("made", true);

        server.start("scheduling.migration: yes", "events.end-notice: 100");
        assertThat(refusal(409, "POST leases/1", "{'vms': 4}"))
                .isEqualTo("lease 1 stays as it was: there is no room for 1 more VMs until its end");
        assertThat(each(ok("GET maintenance", "").get("maintenance"), "reason")).containsExactly("disk");
        assertThat(at(ok("GET timeline", ""), "leases", 0, "slots", 0, "run_end"))
                .isEqualTo((int) TestServer.START.getEpochSecond() + 300);
        server.runUntil(400);

        assertThat(each(ok("GET leases/1", "").get("history"), "text"))
                .containsExactly(
                        "Accepted",
                        "Started on hosts 1-2",
                        "About to end",
                        "Changed: duration 00:03:20 to 00:05:00, VMs 2 to 3",
                        "Moved to hosts 2-4",
                        "About to end",
                        "Done");
        assertThat(each(ok("GET usage?by=day", "").get("usage"), "vm_hours")).containsExactly(0.208);
        assertThat(at(ok("GET usage?by=total", ""), "usage", 0, "resource_hours"))
                .isEqualTo(Map.of("CPU", 20.833, "Memory", 213.333));

        assertThat(ok("GET availability?vms=4", "")).containsEntry("starts", List.of());
        ok("DELETE maintenance/1", "");
        assertThat(ok("GET availability?vms=4", "")).containsEntry("longest_seconds", null);
    }

    private List<Object> idsOfAllPages(String query) throws Exception {
        List<Object> ids = new ArrayList<>();
        for (Object after = 0; after != null; ) {
            Map<String, Object> page = ok("GET leases?" + query + "&after=" + after, "");
            ids.addAll(each(page.get("leases"), "id"));
            after = page.get("next");
        }
        return ids;
    }

    @Test
    void aWaitingLeaseSaysWhyAndUntilWhenAndListsArePaged() throws Exception {
        server.start("limits.max-vms: 4", "limits user bob.max-vms: 1", "server.journal-size: 1");
        ok("POST leases", "{'duration': 100, 'vms': 3, 'user': 'ann'}");
        ok("POST leases", "{'duration': 900, 'user': 'bob'}");
        ok("POST leases", "{'duration': 100, 'user': 'bob'}");
        ok("POST leases", "{'duration': 100, 'vms': 3, 'user': 'cy'}");
        assertThat(ok("POST leases", "{'duration': 100, 'vms': 3, 'user': 'di', 'dry_run': true}"))
                .containsEntry("id", null)
                .containsEntry("start", "2027-03-01T10:03:20+01:00");
        assertThat(ok("POST leases", "{'duration': 100, 'vms': 3, 'user': 'di'}"))
                .containsEntry("id", 5)
                .containsEntry("start", "2027-03-01T10:03:20+01:00")
                .containsEntry("start_is", "estimate");
        assertThat(ok("GET queue", "").get("queue").toString())
                .contains("user bob may have 1 VM at once", "no room yet for its 3 VMs");
        for (int rejected = 0; rejected < 30; rejected++) {
            ok("POST leases", "{'duration': 100, 'vms': 9}");
        }

        assertThat(idsOfAllPages("finished=yes&limit=4"))
                .isEqualTo(IntStream.rangeClosed(1, 35).boxed().toList());
        assertThat(idsOfAllPages("finished=yes&newest=yes&limit=4"))
                .isEqualTo(IntStream.rangeClosed(1, 35).mapToObj(n -> 36 - n).toList());
        assertThat(idsOfAllPages("newest=yes&limit=2")).containsExactly(5, 4, 3, 2, 1);
        assertThat(each(ok("GET leases?user=bob&state=active", "").get("leases"), "id"))
                .containsExactly(2);
        assertThat(ok("GET hosts?limit=3", "")).containsEntry("next", 3);
        assertThat(refusal(400, "GET leases?usr=bob", "")).contains("did you mean 'user'");
        assertThat(send("GET /metrics", "").body())
                .contains("haizea_queue_length 2.0\n", "haizea_events_total{type=\"rejected\"} 30.0\n");
    }

    @Test
    void eventsReachAStreamAndInOrderAWebhookThatWasAwayAcrossARestart() throws Exception {
        BlockingQueue<String> posted = new LinkedBlockingQueue<>();
        AtomicBoolean isAway = new AtomicBoolean(true);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("key".getBytes(UTF_8), "HmacSHA256"));
        HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            boolean takes = !isAway.get()
                    && ("sha256=" + HexFormat.of().formatHex(mac.doFinal(body)))
                            .equals(exchange.getRequestHeaders().getFirst("Haizea-Signature"));
            if (takes) {
                posted.add(Json.object(body).get("id") + " " + Json.object(body).get("type"));
            }
            exchange.sendResponseHeaders(takes ? 204 : 503, -1);
            exchange.close();
        });
        hook.start();
        String option = "events.webhook-file: "
                + Files.writeString(
                        folder.resolve("hook"),
                        "http://127.0.0.1:" + hook.getAddress().getPort() + "/hidden\nkey\n");
        try {
            server.start(option, "events.end-notice: 0");
            try (Stream<String> stream = HTTP.send(
                            to("events").header("Accept", "text/event-stream").build(),
                            HttpResponse.BodyHandlers.ofLines())
                    .body()) {
                ok("POST leases", "{'duration': '1h', 'vms': 4, 'preemptible': true}");
                ok("POST leases", "{'duration': '1h', 'start': '+40s'}");
                server.runUntil(20);
                assertThat(stream.filter(line -> line.startsWith("event: "))
                                .limit(4)
                                .toList())
                        .containsExactly("event: accepted", "event: started", "event: accepted", "event: preempted");
            }
            assertThat(each(ok("GET events?after=3", "").get("events"), "lease"))
                    .containsExactly(1);
            server.close();
            isAway.set(false);
            server.start(option, "events.end-notice: 0");
            ok("DELETE leases/2", "");

            for (String expected : List.of("1 accepted", "2 started", "3 accepted", "4 preempted", "5 ended")) {
                assertThat(posted.poll(60, TimeUnit.SECONDS)).isEqualTo(expected);
            }
            assertThat(server.log.toString()).doesNotContain("hidden");
        } finally {
            hook.stop(0);
        }
    }
}
