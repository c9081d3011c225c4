package haizea.it.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.trace.Trace;
import haizea.formats.trace.TraceEntry;
import haizea.it.support.ReplayFolder;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code haizea-swf2lwf}, {@code haizea-lwf2xml} and {@code haizea-lwf-stats}. */
class ConversionTest {
    private static final String LOG = """
            ; job arrival wait run processors cpu memory asked time KB status user group program queue
            1  50  0  10  8 -1   -1  8  60 2048 1 7 1 1 1 -1 -1 -1
            2 400  0  10  8 -1   -1  8  60 2048 1 7 1 1 1 -1 -1 -1
            3 100 30  90 20 0.25 -1 20  60 2048 1 7 5 6 1 -1 -1 -1
            4 150  0  -1  8 -1   -1  8  60   -1 5 7 1 1 1 -1 -1 -1
            5 200  0  10  8 -1   -1  8  60   -1 1 8 1 1 2 -1 -1 -1
            6 300  0   0  3 -1   -1 -1  -1   -1 1 8 1 1 3 -1 -1 -1
            """;
    private static final String TEXT = """
            # arrival start duration real VMs cores memory disk image size
            0 -1 3600 1800 2 1 1024 0 a<&"b.img 600
            900 7200 600 700 1 2 512 40 c.img 300
            """;

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static Trace read(Path file) {
        return Trace.read(file, Assertions::fail);
    }

    @ParameterizedTest
    @ValueSource(strings = {"trace.lwf", "trace.lwf.gz"})
    void aConvertedLogReplaysAsTheLogDoes(String name) throws IOException {
        Path log = Path.of("../config/samples/batch-log.swf").toAbsolutePath();
        ReplayFolder replays = new ReplayFolder(folder);
        String site = "simulation.resources: 16 CPU:100 Memory:1024";
        replays.replay(site, "tracefile.tracefile: " + log);
        List<String> direct = replays.table("leases");

        Terminal.lines("haizea-swf2lwf", "-i", log, "-o", folder.resolve(name), "-n", "16 CPU:100 Memory:1024");
        replays.replay("simulation.resources: in-tracefile", "tracefile.tracefile: " + name);

        assertThat(replays.table("leases")).hasSize(31).isEqualTo(direct);
    }

    @Test
    void selectsAndReshapesJobsAndAccountsForEveryRecord() throws IOException {
        Path out = folder.resolve("out.lwf");
        List<String> report = Terminal.lines(
                "haizea-swf2lwf",
                "-i",
                file("log.swf", LOG),
                "-o",
                out,
                "-f",
                "00:00:01:40",
                "-l",
                "200s",
                "-q",
                "1,3",
                "-s",
                8,
                "-m",
                512,
                "-p",
                "False");

        assertThat(report)
                .startsWith(
                        "2 leases (2 Best-effort) of 2 users, arriving from 00:00:00 to 00:03:20",
                        "  1 record skipped for lack of an arrival, a run time or processors",
                        "  1 job clipped to the requested time",
                        "  1 job had no estimate, so the scheduler saw the true run time",
                        "  2 records outside the interval",
                        "  1 record in other queues",
                        "  1 job rounded down to whole VMs, and 1 up to one");
        Map<String, String> extras = Map.of(
                "SWF_waittime",
                "30",
                "SWF_runtime",
                "90",
                "SWF_avgcputime",
                "0.25",
                "SWF_queue",
                "1",
                "SWF_group",
                "5",
                "SWF_execnumber",
                "6");
        List<TraceEntry> entries = read(out).entries();
        assertThat(entries.get(0).request())
                .isEqualTo(new LeaseRequest(
                        3, Timing.bestEffort(0, 60), Nodes.of(2, Capacity.of(100, 512)), false, "7", null, extras));
        assertThat(entries.get(1).request().nodes().count()).isOne();
    }

    @Test
    void keepsAllThatASiteSaysOfItsHosts() throws IOException {
        Path site = file("site.xml", """
                <site><nodes><node-set numnodes="2"><res type="CPU" amount="100"/></node-set>
                <node-set numnodes="3" speed="2500" data-centre="north"><res type="GPU" amount="1"/></node-set>
                </nodes></site>""");
        Path out = folder.resolve("out.lwf");
        Terminal.lines("haizea-swf2lwf", "-i", file("log.swf", LOG), "-o", out, "-n", site);

        assertThat(read(out).site().hosts()).hasToString("2 CPU:100 + 3 GPU:1");
        assertThat(Stream.of(1, 2).map(read(out).site()::traits))
                .extracting("speed", "dataCentre")
                .containsExactly(tuple(1000.0, ""), tuple(2500.0, "north"));
    }

    @Test
    void aFailureLeavesTheOldOutputAndNeverTouchesTheInput() throws IOException {
        Path out = file("out.lwf", "old");
        Path log = file("log.swf", LOG + LOG);

        assertThat(Terminal.error("haizea-swf2lwf", "-i", log, "-o", out))
                .endsWith("log.swf:9: the id 1 was already used on line 2");
        assertThat(Terminal.error("haizea-swf2lwf", "-i", log, "-o", out, "-f", "1d"))
                .endsWith("no job arrives in that interval; they arrive from 00:00:50 to 00:06:40");
        assertThat(Terminal.error("haizea-swf2lwf", "-i", log, "-o", log)).contains("--out would replace the input");
        assertThat(out).hasContent("old");
        assertThat(folder.toFile().list()).containsOnly("out.lwf", "log.swf");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", " \t\n\n", " # a note\n"})
    void convertsTheOldTextFormatToStandardOutput(String lineEnd) throws IOException {
        Terminal result = Terminal.run("haizea-lwf2xml", "-i", file("old.txt", "\ufeff" + TEXT.replace("\n", lineEnd)));

        assertThat(result.err()).startsWith("2 leases (1 Best-effort, 1 AR)").contains("1 lease clipped");
        assertThat(read(file("new.lwf", result.out())).entries())
                .extracting(TraceEntry::request, TraceEntry::realSeconds)
                .containsExactly(
                        tuple(
                                LeaseRequest.of(
                                                1,
                                                Timing.bestEffort(0, 3600),
                                                Nodes.of(2, Capacity.of(100, 1024)),
                                                true)
                                        .with(new DiskImage("a<&\"b.img", 600), Map.of()),
                                1800L),
                        tuple(
                                LeaseRequest.of(
                                                2,
                                                Timing.reservation(900, 7200, 600),
                                                Nodes.of(
                                                        1, Capacity.of(200, 512).with("Disk", 40)),
                                                false)
                                        .with(new DiskImage("c.img", 300), Map.of()),
                                600L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 -1 60 60 1 1 1 0 a       | old.txt:4: expected 10 fields
            0 -2 60 60 1 1 1 0 a 1     | old.txt:4: field 2 (start) is '-2'
            0 -1 60 60 1 1 1 0 a big   | old.txt:4: field 10 (image size) is 'big'
            <lease-workload>           | old.txt:4: this is XML already
            """)
    void namesTheLineAndFieldOfAMistake(String line, String message) throws IOException {
        Path text = file("old.txt", (TEXT + line).replace("\n", "\r\n"));
        assertThat(Terminal.error("haizea-lwf2xml", "-i", text, "-o", folder.resolve("new.lwf")))
                .contains(message);
    }

    @Test
    void measuresUtilizationWithinTheSpanAndAfterAnnotations() throws IOException {
        Path trace = folder.resolve("new.lwf");
        Terminal.lines("haizea-lwf2xml", "-i", file("old.txt", TEXT), "-o", trace);
        String site = "2 CPU:200 Memory:1024";

        assertThat(Terminal.lines("haizea-lwf-stats", "-i", trace)).contains("Utilization: unknown without a site");
        assertThat(Terminal.lines("haizea-lwf-stats", "-i", trace, "-n", site))
                .contains(
                        "Capacity: 4 cores for 00:15:00",
                        "Requested utilization: 50.00%",
                        "Actual utilization: 50.00%");
        assertThat(Terminal.run("haizea-lwf-stats", "-i", trace, "-n", site, "-l", "02:05:00")
                        .out()
                        .replaceAll(" +", " "))
                .contains("Requested utilization: 26.00%", "Actual utilization: 14.00%")
                .contains(" VMs 1 1 1 1 2 2 2 1.50\n", " c.img 1 50.00%\n", " Start delay 01:45:00 ");
        Path annotations = file("a.lwfa", """
                <lease-annotations><lease-annotation id="2"><start/></lease-annotation></lease-annotations>""");
        assertThat(Terminal.lines("haizea-lwf-stats", "-i", trace, "-n", site, "-l", "02:05:00", "-a", annotations))
                .contains("  1 lease annotated; 0 annotations matched none", "Requested utilization: 28.00%");
    }

    @Test
    void describesALogAndItsUsers() throws IOException {
        assertThat(Terminal.run("haizea-lwf-stats", "-v", "-i", file("log.swf", LOG), "-n", "16 CPU:100")
                        .out()
                        .replaceAll(" +", " "))
                .contains(
                        " 1 lease with more CPU than the whole site\n",
                        " Logged slowdown 1.00 1.00 1.00 1.00 1.00 1.33 1.33 1.07\n",
                        " 7 0 94.25%\n");
    }
}
