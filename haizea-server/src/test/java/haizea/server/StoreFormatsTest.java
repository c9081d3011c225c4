package haizea.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.config.options.Configuration;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.enactment.model.Stored;
import haizea.formats.io.Json;
import haizea.formats.records.Counter;
import haizea.server.access.StoredTokens;
import haizea.server.engine.Idempotency;
import haizea.server.engine.MaintenanceWindows;
import haizea.server.events.EventLog;
import haizea.server.hosts.ServerPort;
import haizea.server.store.LeaseQuery;
import haizea.server.store.RecordSet;
import haizea.server.store.Samples;
import haizea.server.store.Snapshot;
import haizea.server.store.disk.Backup;
import haizea.server.store.disk.DiskStore;
import haizea.server.usage.Usage;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A server on the samples of each format. {@code answers.json} in a sample has what its own server answered just
 * before it stopped, and a token for it.
 */
class StoreFormatsTest {
    private static final String[] SITE = {
        "scheduling.suspension: all",
        "scheduling.suspend-rate: 1024",
        "scheduling.resume-rate: 1024",
        "general.lease-preparation: imagetransfer"
    };

    @TempDir
    Path folder;

    private Path store() {
        return folder.resolve("leases.dat.d");
    }

    private Map<String, Object> unpack(String sample) throws IOException {
        Samples.unpack(sample, store());
        Files.move(store().resolve("tokens"), folder.resolve("tokens"));
        return Json.object(Files.readAllBytes(store().resolve("answers.json")));
    }

    private TestServer start(Map<String, Object> sample) throws IOException {
        return new TestServer(folder)
                .setClock(((Number) sample.get("time")).longValue() - TestServer.START.getEpochSecond())
                .start(SITE);
    }

    private static Map<String, Object> get(TestServer server, Map<String, Object> sample, String path)
            throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.url().resolve("/api/v1/" + path))
                .header("Authorization", "Bearer " + sample.get("token"))
                .build();
        return Json.object(HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofByteArray())
                .body());
    }

    /** An answer may have gained fields since. */
    private static void assertHolds(Object answer, Object earlier, String where) {
        if (earlier instanceof Map<?, ?> fields) {
            fields.forEach((name, value) -> assertHolds(((Map<?, ?>) answer).get(name), value, where + "." + name));
        } else if (earlier instanceof List<?> items) {
            assertThat((List<?>) answer).as(where).hasSameSizeAs(items);
            IntStream.range(0, items.size())
                    .forEach(at -> assertHolds(((List<?>) answer).get(at), items.get(at), where + "." + at));
        } else if (earlier instanceof Number number) {
            assertThat(new BigDecimal(String.valueOf(answer))).as(where).isEqualByComparingTo(number.toString());
        } else {
            assertThat(answer).as(where).isEqualTo(earlier);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1-server", "format-2-server"})
    void theServerAnswersAsTheOneThatWroteTheStore(String name) throws Exception {
        Map<String, Object> sample = unpack(name);
        Map<?, ?> answers = (Map<?, ?>) sample.get("answers");
        assertThat(answers).hasSizeGreaterThan(14);

        // The second start reads what the first one wrote.
        for (int run = 0; run < 2; run++) {
            try (TestServer server = start(sample)) {
                for (Map.Entry<?, ?> answer : answers.entrySet()) {
                    assertHolds(
                            get(server, sample, (String) answer.getKey()), answer.getValue(), (String) answer.getKey());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1-server", "format-2-server"})
    void whatNoAnswerShowsIsThereToo(String name) throws IOException {
        List<?> events = (List<?>) unpack(name).get("events");
        DiskStore.open(store(), Samples.SITE, 1 << 20, problem -> {}).close();
        RecordSet records = Backup.read(store()).records();

        assertHolds(
                records.all(EventLog.OUTBOX).values().stream()
                        .map(event -> Json.object(Json.write(event).getBytes(UTF_8)))
                        .toList(),
                events,
                "outbox");
        assertThat(records.get(EventLog.LAST_ID)).contains(new Counter(events.size()));
        assertThat(records.get(MaintenanceWindows.LAST_ID)).contains(new Counter(2));
        assertThat(records.get(Idempotency.ANSWERS.key("ann class-1")).orElseThrow())
                .extracting(Idempotency.Answer::firstId, Idempotency.Answer::count)
                .containsExactly(9, 1);
        assertThat(records.get(Usage.DAYS.key("2027-01-05/bob")).orElseThrow())
                .extracting("date", "user", "vmSeconds")
                .containsExactly("2027-01-05", "bob", 1L);
    }

    /** Leases 1 to 3 are in history tables, and 7 finished last. */
    @ParameterizedTest
    @CsvSource({
        "finished=true&user=bob, 2 5", "'finished=true&state=Done,Rejected&newest=true', 3 2 1",
                "finished=true&user=ann&state=Cancelled, 7 10",
        "finished=true&series=6, 6 7 8", "finished=true&series=7, ''",
                "finished_from=2027-01-05T20:22:14%2B01:00&finished_to=2027-01-05T20:22:15, 1 2",
        "finished_to=2027-01-05T20:22:13, 3", "finished_from=2027-01-05&user=ann&limit=2&after=1, 3 7",
                "finished_from=2027-01-06, ''"
    })
    void listsChooseByUserStateAndTime(String query, String ids) throws Exception {
        Map<String, Object> sample = unpack("format-1-server");
        try (TestServer server = start(sample)) {
            assertThat(((List<?>) get(server, sample, "leases?" + query).get("leases"))
                            .stream()
                                    .map(lease -> ((Map<?, ?>) lease).get("id").toString())
                                    .collect(Collectors.joining(" ")))
                    .isEqualTo(ids);
        }
    }

    @Test
    void theSecondFormatHasEventsTokensAndTheLaterFields() throws Exception {
        Map<String, Object> sample = unpack("format-2-server");
        Snapshot stored = Backup.read(store());

        assertThat(stored.records().all(StoredTokens.TOKENS).values())
                .extracting(StoredTokens.Token::user)
                .containsExactlyInAnyOrder("admin", "ops", "ann");
        assertThat(stored.records().all(Usage.DAYS).get("2027-01-05/bob").resourceSeconds())
                .isEqualTo(Map.of("CPU", 100.0, "Memory", 1024.0));
        assertThat(stored.live().get(14).request().overriddenBy()).isEqualTo("ops");
        try (TestServer server = start(sample)) {
            assertHolds(get(server, sample, "events").get("events"), sample.get("events"), "events");
        }
    }

    @Test
    void eventsOutliveARestart() throws Exception {
        Map<String, Object> sample = unpack("format-1-server");
        Object before;
        try (TestServer server = start(sample)) {
            server.client("Bearer " + sample.get("token")).call("cancel_lease", 9);
            before = get(server, sample, "events").get("events");
        }

        try (TestServer server = start(sample)) {
            assertThat(get(server, sample, "events")).containsEntry("events", before);
            assertHolds(before, List.of(Map.of("id", 26, "lease", 9, "type", "ended")), "events");
        }
    }

    @Test
    void aBackupOfRealHostsInTheFirstFormatIsRestoredAndLeftAsItIs() throws IOException {
        Path backup = Samples.unpack("format-1-backup", folder.resolve("backup"));
        Backups backups = new Backups(Configuration.of("[general]\npersistence-file: " + folder.resolve("leases.dat")
                + "\n[server]\ntoken-file: " + folder.resolve("tokens")));

        backups.restore(backup, false);

        try (DiskStore store = DiskStore.open(store(), Samples.SITE, 1 << 20, problem -> {})) {
            RecordSet records = store.snapshot().records();
            assertThat(store.select(LeaseQuery.ALL))
                    .extracting(Lease::state)
                    .containsExactly(LeaseState.CANCELLED, LeaseState.REJECTED, LeaseState.ACTIVE, LeaseState.READY);
            assertThat(records.get(Stored.RESTORED)).contains(Stored.Restored.NONE_HEARD);
            assertThat(records.get(ServerPort.MODE)).contains(new ServerPort.HostMode("libvirt"));
            assertThat(records.get(ServerPort.SITE_ID)).contains(new ServerPort.SiteId("7edc8a3a"));
            assertThat(records.get(Stored.HOSTS).orElseThrow().hosts())
                    .isEqualTo(Stream.of("a", "b")
                            .map(host -> new Stored.Host(host, Map.of("CPU", 200L, "Memory", 4096L), 0, 0))
                            .toList());
            assertThat(records.all(Stored.VMS)).containsOnlyKeys(1, 3);
            assertThat(records.all(Stored.VMS).get(3).vms())
                    .containsExactly(new Stored.Vm(
                            "haizea-3-1-7edc8a3atr6lu9", "UP", "b", "", true, false, false, 0, List.of(), false));
        }
        assertThat(backup.toFile().list())
                .containsExactlyInAnyOrderElementsOf(
                        Samples.files("format-1-backup").keySet());
        Samples.files("format-1-backup")
                .forEach((name, bytes) -> assertThat(backup.resolve(name)).hasBinaryContent(bytes));
    }
}
