package haizea.it.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import haizea.config.Console;
import haizea.config.multi.MultiConfiguration;
import haizea.config.multi.ScriptTemplate;
import haizea.config.options.Configuration;
import haizea.config.options.PlacementOptions;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.formats.records.RecordChanges;
import haizea.formats.request.When;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.InputException;
import haizea.formats.text.Recurrence;
import haizea.formats.text.Times;
import haizea.formats.text.WallClockTimes;
import haizea.formats.xmlrpc.Call;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.HttpEndpoint;
import haizea.formats.xmlrpc.XmlRpcReader;
import haizea.formats.xmlrpc.XmlRpcWriter;
import haizea.it.support.Terminal;
import haizea.server.Server;
import haizea.server.store.StoreWriter;
import haizea.server.store.disk.DiskStore;
import haizea.tools.Main;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spoilt input gives a result or a clear refusal. {@code -Dmutants=N} tries more, and {@code -Dmutant=N} only one. */
class FuzzTest {
    private static final Path SAMPLES = Path.of("../config/samples").toAbsolutePath();
    private static final Path MORE_SAMPLES = Path.of("src/test/resources/fuzz").toAbsolutePath();

    /** Far beyond what a busy machine needs, so that only a hang reaches it. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Pattern NOT_FOR_USERS =
            Pattern.compile("java\\.\\w+\\.|Exception|For input string|out of memory|(?<!encoding): null$");

    @TempDir
    Path folder;

    private interface Parser {
        void read(byte[] input) throws Exception;
    }

    private void fuzz(byte[] sample, Class<? extends Exception> refusal, Parser parser) throws Exception {
        parser.read(sample);
        Integer only = Integer.getInteger("mutant");
        int count = only != null ? 1 : Integer.getInteger("mutants", 150);
        Map<String, String> failures = new TreeMap<>();
        int refused = 0;
        for (int n = 0; n < count; n++) {
            int seed = only != null ? only : n;
            byte[] input = new Mutator(seed).mutated(sample);
            Throwable thrown = Assertions.assertTimeoutPreemptively(
                    PATIENCE, () -> catchThrowable(() -> parser.read(input)), "-Dmutant=" + seed);
            if (refusal.isInstance(thrown)
                    && thrown.getMessage() != null
                    && !NOT_FOR_USERS.matcher(thrown.getMessage()).find()) {
                refused++;
            } else if (thrown != null) {
                failures.putIfAbsent(
                        thrown.getClass() + " "
                                + Stream.of(thrown.getStackTrace()).limit(2).toList(),
                        "-Dmutant=" + seed + (only == null ? "" : "\n" + new String(input, UTF_8)) + "\n"
                                + ExceptionUtils.getStackTrace(thrown));
            }
        }
        assertThat(failures.values()).isEmpty();
        assertThat(only != null || refused > 0).as("some are refused").isTrue();
    }

    private void fuzzFile(Path sample, IOConsumer<Path> parser) throws Exception {
        Path file = folder.resolve(sample.getFileName());
        fuzz(Files.readAllBytes(sample), ExplainedException.class, input -> parser.accept(Files.write(file, input)));
    }

    private static void command(Object... arguments) {
        Terminal result = Terminal.run(arguments);
        if (result.status() != 0) {
            throw new InputException(result.err());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"replay.conf", "server.conf", "libvirt.conf", "opennebula.conf", "limits.conf"})
    void configurations(String name) throws Exception {
        fuzzFile(sample(name), file -> {
            Configuration config = Configuration.read(file, warning -> {});
            Site site = PlacementOptions.site(config, new Site(Nodes.of(2, Capacity.of(100, 1024))));
            SchedulingOptions.settings(config, site).policies().limits().of("ann");
        });
    }

    private static Path sample(String name) {
        return (Files.exists(SAMPLES.resolve(name)) ? SAMPLES : MORE_SAMPLES).resolve(name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1:02:30:00.50",
                "+2h30m",
                "2030-03-31 03:30:00.5+01:00",
                "2030/10/27T01:30",
                "every 2 weeks",
                "mon,thu"
            })
    void times(String sample) throws Exception {
        ZoneId zone = ZoneId.of("Europe/Madrid");
        fuzz(sample.getBytes(UTF_8), IllegalArgumentException.class, input -> {
            String text = new String(input, UTF_8);
            if (Character.isLetter(sample.charAt(0))) {
                assertThat(Recurrence.parse(text).starts(ZonedDateTime.now(zone), 3, LocalDate.MAX))
                        .hasSize(3)
                        .isSorted();
            } else if (sample.startsWith("1:")) {
                assertThat(Times.span(Times.formatSpan(Times.secondsOrSpan(text))))
                        .isEqualTo(Times.secondsOrSpan(text));
            } else {
                WallClockTimes.withOffset(When.time(text).in(zone).instant(0), zone);
            }
        });
    }

    /** What is accepted is replayed too, since a value may only do harm there. */
    @ParameterizedTest
    @CsvSource({
        "lab-day.lwf, tracefile:",
        "batch-log.swf, tracefile:",
        "annotations.xml, annotationfile:",
        "site.xml, resources: file:"
    })
    void workloads(String name, String option) throws Exception {
        fuzzFile(
                sample(name),
                file -> command("haizea", "-c", Files.writeString(folder.resolve("replay.conf"), """
        [DEFAULT]
        tracefile: %s
        resources: %s
        %s%s
        clock: simulated
        sanity-check: yes
        lease-preparation: imagetransfer
        policy-preemption: ar-preempts-everything
        """.formatted(
                        sample("lab-day.lwf"), name.endsWith(".lwf") ? "" : "8 CPU:400 Memory:16384", option, file))));
    }

    @Test
    void oldTraces() throws Exception {
        fuzzFile(sample("old-trace.txt"), file -> command("haizea-lwf2xml", "-i", file));
    }

    @Test
    void recipesForAnnotations() throws Exception {
        fuzzFile(
                sample("deadlines.recipe"),
                file -> command("haizea-lwf-annotate", "-c", file, "-i", sample("lab-day.lwf")));
    }

    /** The recipe may rightly ask for millions of leases, so the output gives up after a few. */
    @Test
    void recipesForTraces() throws Exception {
        fuzzFile(sample("reservations.recipe"), file -> {
            StringWriter err = new StringWriter();
            StringWriter out = new StringWriter() {
                @Override
                public void write(char[] text, int from, int length) {
                    throw new CancellationException();
                }

                @Override
                public void write(String text, int from, int length) {
                    throw new CancellationException();
                }
            };
            Console console = new Console(new PrintWriter(out), new PrintWriter(err), false);
            if (catchThrowableOfType(
                            CancellationException.class,
                            () -> Main.run(console, "haizea-lwf-generate", "-c", file.toString()))
                    == null) {
                throw new InputException(err.toString());
            }
        });
    }

    @Test
    void multiConfigurations() throws Exception {
        Files.copy(sample("batch-log.swf"), folder.resolve("batch-log.swf"));
        fuzzFile(
                sample("sweep.conf"),
                file -> new MultiConfiguration(file, List.of(), folder, (recipe, seed, trace) -> {}, warning -> {}));
    }

    @Test
    void scriptTemplates() throws Exception {
        fuzzFile(
                sample("script.template"),
                file -> ScriptTemplate.read(file)
                        .render(
                                List.of(new ScriptTemplate.Config("a", Path.of("a b.conf"))),
                                Map.of("count", "1", "etcdir", "etc", "haizea", "haizea")));
    }

    @Test
    void xmlRpcAnswers() throws Exception {
        byte[] sample = XmlRpcWriter.response(
                List.of(1, true, 0.5, "text", new byte[] {1, 2}, Map.of("id", List.of(1L << 40))));
        fuzz(sample, Fault.class, input -> XmlRpcReader.response(new ByteArrayInputStream(input)));
    }

    /** A refusal is no internal error, and nothing is logged as a defect. */
    @ParameterizedTest
    @ValueSource(strings = {"template.one", "lease.xml", "call", "json"})
    void requestsToAServer(String kind) throws Exception {
        StringWriter log = new StringWriter();
        PrintWriter out = new PrintWriter(log);
        Configuration config =
                Configuration.of("[DEFAULT]\nloglevel: status\npersistence-file: none\n[server]\nport: 0\ntoken-file: "
                        + folder.resolve("tokens") + "\n[simulation]\nresources: 8 CPU:400 Memory:4096");
        try (Server server = Server.start(config, null, new Console(out, out, false), out, Clock.systemUTC())) {
            URI url = URI.create(server.url());
            if (kind.equals("call")) {
                fuzz(
                        XmlRpcWriter.call(new Call("create_lease", List.of(Files.readString(sample("lease.xml"))))),
                        Fault.class,
                        input -> XmlRpcReader.response(post(url, input)));
            } else if (kind.equals("json")) {
                String sample =
                        "{'start': '2040-03-01 14:00', 'duration': '2h', 'vms': 2, 'cpu': 0.5, 'memory': 512, 'resources': {'Disk': 1},\n'ssh_keys': ['k'], 'zone': 'Europe/Madrid', 'repeat': 'every 2 days', 'count': 3, 'until': '2040-04-01', 'skip_conflicts': true}";
                fuzz(
                        sample.replace('\'', '"').getBytes(UTF_8),
                        HttpEndpoint.StatusException.class,
                        input -> post(url.resolve("/api/v1/leases"), input));
            } else {
                fuzzFile(sample(kind), file -> command("haizea-request-lease", "-s", url, "--dry-run", "-f", file));
            }
        }
        assertThat(log.toString()).doesNotContain("Exception", "Error");
    }

    private static InputStream post(URI url, byte[] body) throws IOException {
        try (InputStream in = new HttpEndpoint(url, null, null, 0).send("POST", Map.of(), body)) {
            return new ByteArrayInputStream(in.readAllBytes());
        }
    }

    /** After a clean stop, a spoilt store opens whole or not at all. */
    @ParameterizedTest
    @ValueSource(strings = {"journal-000000000000000001.v2", "manifest"})
    void stores(String name) throws Exception {
        Site site = new Site(Nodes.of(1, Capacity.of(100, 1024)));
        List<Lease> leases = IntStream.rangeClosed(1, 5)
                .mapToObj(id -> Lease.submitted(LeaseRequest.of(id, Timing.bestEffort(0, id), site.hosts(), true), id)
                        .queued())
                .toList();
        try (DiskStore store = DiskStore.open(folder, site, 1 << 20, problem -> {})) {
            StoreWriter writer = new StoreWriter(store);
            for (Lease lease : leases) {
                writer.append(List.of(lease), new RecordChanges(), 0, false);
            }
        }
        fuzz(Files.readAllBytes(folder.resolve(name)), IOException.class, input -> {
            Files.write(folder.resolve(name), input);
            try (DiskStore store = DiskStore.open(folder, site, 1 << 20, problem -> {})) {
                assertThat(store.snapshot().live().values()).containsExactlyElementsOf(leases);
            }
        });
    }
}
