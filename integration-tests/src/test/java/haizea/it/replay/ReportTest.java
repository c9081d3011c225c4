package haizea.it.replay;

import static haizea.it.support.ReplayFolder.bestEffort;
import static haizea.it.support.ReplayFolder.lease;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import haizea.it.support.ReplayFolder;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    private ReplayFolder run;

    /** They run 0-600, 600-1200, 1200-1800 and 3000-3600, after waits of 0, 540, 1080 and 0 s. */
    @BeforeEach
    void writeTrace() throws IOException {
        run = new ReplayFolder(folder);
        run.trace(
                "trace.lwf",
                lease(1, "00:00:00", 2, bestEffort("00:10:00"), ""),
                lease(2, "00:01:00", 2, bestEffort("00:10:00"), ""),
                lease(3, "00:02:00", 2, bestEffort("00:10:00"), ""),
                lease(4, "00:50:00", 1, bestEffort("00:10:00"), ""));
    }

    private Terminal report(Object... more) {
        return Terminal.run(Stream.concat(
                        Stream.of("haizea-report", "-o", folder.resolve("r.html"), "--csv", folder.resolve("r.csv")),
                        Stream.of(more))
                .toArray());
    }

    /** The numbers in the row of the CSV that begins so: runs, mean, margin, change, margin. */
    private List<Double> row(String start) throws IOException {
        String line = Files.readAllLines(folder.resolve("r.csv")).stream()
                .filter(it -> it.startsWith(start + ","))
                .findFirst()
                .orElseThrow();
        return Stream.of(line.substring(start.length() + 1).split(",", -1))
                .map(cell -> cell.isEmpty() ? Double.NaN : Double.parseDouble(cell))
                .toList();
    }

    private void assertMean(String measure, double expected) throws IOException {
        assertThat(row(measure).get(1)).as(measure).isCloseTo(expected, within(1e-9));
    }

    @Test
    void worksOutARunsFigures() throws IOException {
        run.replay();
        assertThat(report(run.data()).err()).isEmpty();

        assertMean("Mean wait (s)", 405);
        assertMean("Median wait (s)", 0);
        assertMean("Longest wait (s)", 1080);
        assertMean("Mean slowdown", (1 + 1.9 + 2.8 + 1) / 4);
        assertMean("Utilisation (%)", 100 * (1800 + 300) / 3600.0);
        assertMean("Best-effort end (s)", 3600);
    }

    @Test
    void aWarmUpIsATimeOrAShareOfTheLeases() throws IOException {
        run.replay();
        for (String warmUp : List.of("50%", "2m", "00:02:00")) {
            report(run.data(), "--warm-up", warmUp);

            assertMean("Mean wait (s)", 540);
            assertMean("Leases done", 2);
            assertMean("Utilisation (%)", 100 * (1680 + 300) / 3480.0);
            assertMean("\"Total best-effort completed, with the warm-up\"", 4);
        }
        assertThat(report(run.data(), "-w", "5").err()).contains("--warm-up is '5': expected a share");
        assertThat(report(run.data(), "-w", "9d").err()).contains("no lease arrives after the warm-up");
    }

    /** A run that ends at 3600 s plus the overhead. */
    private void replayAs(String profile, int seed, int overhead) throws IOException {
        run.replay(
                "tracefile.add-overhead: all",
                "tracefile.bootshutdown-overhead: " + overhead,
                "accounting.attributes: profile=" + profile + ", seed=" + seed,
                "accounting.datafile: " + folder.resolve("out/" + profile + seed + ".dat"));
    }

    @Test
    void intervalsAreStudentsAndChangesArePairedBySeed() throws IOException {
        for (int seed = 1; seed <= 3; seed++) {
            replayAs("a", seed, 100 * (seed - 1));
            replayAs("b", seed, 36 + 101 * (seed - 1));
        }

        Terminal result = report(folder.resolve("out"), folder.resolve("out/a1.dat"), "-b", "Profile=A");

        // The ends are 3600, 3700 and 3800, and t is 4.302653 for two degrees of freedom.
        assertThat(row("a,Best-effort end (s)").subList(0, 2)).containsExactly(3.0, 3700.0);
        assertThat(row("a,Best-effort end (s)").get(2)).isCloseTo(4.302653 * 100 / Math.sqrt(3), within(0.001));
        assertThat(row("b,Best-effort end (s)").get(3)).isCloseTo(1, within(1e-9));
        assertThat(row("b,Best-effort end (s)").get(4)).isCloseTo(0, within(1e-9));
        assertThat(result.out()).contains("3700 ± 248");
        assertThat(result.err()).contains("differ in more than their seed");
        assertThat(report(folder.resolve("out"), "-b", "profile=c").err()).contains("'c', but the runs have a, b");
        report(folder.resolve("out"), "--over", "profile");
        assertMean("1,Best-effort end (s)", 3618);
    }

    @Test
    void saysWhenTheSeedsChangedNothing() throws IOException {
        replayAs("a", 1, 0);
        replayAs("a", 2, 0);

        assertThat(report(folder.resolve("out")).err()).contains("Every seed gave the same figures");
    }

    @Test
    void runsWithoutAttributesAreToldApartByName() throws IOException {
        run.replay();

        report(run.data(), "src/test/resources/data-format-1.cbor");

        assertMean("run,Leases done", 4);
        assertMean("data-format-1.cbor,Leases done", 5);
    }

    @Test
    void saysWhatToGiveInsteadOfAFigureOrALog() throws IOException {
        run.replay();
        Path figure = folder.resolve("figure.SVG");
        Path both = folder.resolve("both");

        assertThat(Terminal.error("haizea-report", "-o", figure, run.data())).contains("is an HTML page");
        assertThat(Terminal.error("haizea-report", "-o", both, "--csv", both, run.data()))
                .contains("need a file each");
        assertThat(List.of(figure, both)).noneMatch(Files::exists);
        assertThat(report(run.data(), Files.writeString(folder.resolve("run.log"), "Started"))
                        .err())
                .contains("run.log: this is a log; give .dat files, or their folder");
    }

    @Test
    void replacesNothingButAnEarlierReport() throws IOException {
        run.replay();
        byte[] data = Files.readAllBytes(run.data());

        assertThat(Terminal.error("haizea-report", "-o", run.data(), run.data()))
                .contains("is not from an earlier report");
        assertThat(run.data()).hasBinaryContent(data);
        assertThat(report(folder.resolve("trace.lwf")).err()).contains("trace.lwf: this is not one of our data files");
        assertThat(folder.resolve("r.html")).doesNotExist();
    }
}
