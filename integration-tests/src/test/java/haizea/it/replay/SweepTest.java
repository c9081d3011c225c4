package haizea.it.replay;

import static haizea.it.support.ReplayFolder.bestEffort;
import static haizea.it.support.ReplayFolder.lease;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.ReplayFolder;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTest {
    private static final String MULTI = """
            [multi]
            tracefiles: a.lwf b.lwf
            [common:simulation]
            resources: 2 CPU:100 Memory:1024
            [off:scheduling]
            backfilling: off
            [easy:scheduling]
            backfilling: aggressive
            """;

    @TempDir
    Path folder;

    private Path results;
    private Path multi;

    @BeforeEach
    void writeInputs() throws IOException {
        results = folder.resolve("results");
        multi = Files.writeString(folder.resolve("multi.conf"), MULTI);
        trace("a.lwf", "01:00:00");
        trace("b.lwf", "02:00:00");
    }

    private void trace(String name, String duration) throws IOException {
        new ReplayFolder(folder).trace(name, lease(1, "00:00:00", 1, bestEffort(duration), ""));
    }

    private Terminal run(String command, Object... more) {
        return Terminal.run(Stream.concat(Stream.of(command, "-c", multi, "--datadir", results), Stream.of(more))
                .toArray());
    }

    private String sweep(Object... more) {
        return run("haizea-sweep", more).out().lines().findFirst().orElse("");
    }

    @Test
    void runsSideBySideGiveWhatEachGivesAlone() throws IOException {
        multi = Path.of("../config/samples/sweep.conf");
        Path configs = folder.resolve("etc");
        assertThat(sweep("--jobs", 6)).isEqualTo("30 runs: 30 done, 0 up to date, 0 failed.");
        assertThat(run("haizea-generate-configs", "-d", configs).out()).startsWith("Wrote 30 configurations");

        for (String name : configs.toFile().list()) {
            Path data = results.resolve(name.replace(".conf", ".dat"));
            List<String> swept = Terminal.lines("haizea-convert-data", "-t", "leases", data);
            Files.delete(data);
            Terminal.lines("haizea", "-c", configs.resolve(name));
            assertThat(Terminal.lines("haizea-convert-data", "-t", "leases", data))
                    .isEqualTo(swept);
        }
    }

    @Test
    void aResultIsReusedOnlyIfItIsWholeAndItsInputsAreUnchanged() throws IOException {
        assertThat(sweep()).isEqualTo("4 runs: 4 done, 0 up to date, 0 failed.");
        trace("a.lwf", "01:00:00");
        Files.writeString(multi, MULTI + "# A note.\n[common:general]\nloglevel: debug");
        assertThat(sweep()).isEqualTo("4 runs: 0 done, 4 up to date, 0 failed.");

        trace("a.lwf", "03:00:00");
        assertThat(run("haizea-sweep", "-n").out()).containsPattern("off_a +outdated\n off_b +up to date");
        assertThat(sweep()).isEqualTo("4 runs: 2 done, 2 up to date, 0 failed.");
        Files.writeString(multi, MULTI + "suspend-rate: 5");
        assertThat(run("haizea-sweep").err()).contains("easy_a", "easy_b").doesNotContain("off_");

        byte[] whole = Files.readAllBytes(results.resolve("off_a.dat"));
        Files.write(results.resolve("off_a.dat"), Arrays.copyOf(whole, whole.length - 9));
        Files.delete(results.resolve("off_b.dat"));
        assertThat(sweep()).isEqualTo("4 runs: 2 done, 2 up to date, 0 failed.");
        assertThat(sweep("--force")).isEqualTo("4 runs: 4 done, 0 up to date, 0 failed.");
        assertThat(results.toFile().list()).hasSize(8);
    }

    @Test
    void aFailedRunStopsNoOtherAndItsOldResultIsSetAside() throws IOException {
        sweep();
        trace("a.lwf", "soon");
        trace("b.lwf", "03:00:00");

        Terminal result = run("haizea-sweep", "-j", 1);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).startsWith("4 runs: 2 done, 0 up to date, 2 failed.");
        assertThat(result.err()).containsPattern("\\[1/4] off_a failed: .*a.lwf:3: <duration> has time='soon'");
        assertThat(results.resolve("off_a.log")).content().contains("The run failed: ");
        assertThat(results.resolve("off_a.dat")).doesNotExist();
        assertThat(results.resolve("off_a.dat.old")).isNotEmptyFile();
    }

    @Test
    void variesAPlainConfigurationAndSaysWhatElseIsInTheFolder() throws IOException {
        sweep();
        multi = new ReplayFolder(folder).configuration("tracefile.tracefile: a.lwf");

        Terminal result = run("haizea-sweep", "--vary", "bootshutdown-overhead=0,60", "--vary", "add-overhead=all");

        assertThat(result.err()).contains("also holds 4 results of other runs");
        Path slower = results.resolve("a_bootshutdown-overhead=60_add-overhead=all.dat");
        assertThat(Terminal.lines("haizea-convert-data", "-t", "leases", slower).get(1))
                .contains(",0,3660,");
    }

    @Test
    void aRecipeIsDrawnOnceForEachSeed() throws IOException {
        Files.copy(Path.of("../config/samples/reservations.recipe"), folder.resolve("ar.recipe"));
        Files.writeString(multi, MULTI.replace("b.lwf", "\ninjectionfiles: ar.recipe\nskip-no-injection: yes"));

        assertThat(sweep("--vary", "seed=1,2")).isEqualTo("4 runs: 4 done, 0 up to date, 0 failed.");
        assertThat(sweep("--vary", "seed=1..3")).isEqualTo("6 runs: 2 done, 4 up to date, 0 failed.");
        assertThat(results.resolve("workloads").toFile().list()).hasSize(3);
        assertThat(table("leases", "off_a+ar_seed=1"))
                .isEqualTo(table("leases", "easy_a+ar_seed=1"))
                .isNotEqualTo(table("leases", "off_a+ar_seed=2"));
        assertThat(table("per-run", "off_a+ar_seed=1").get(0)).contains(",seed,reserved,");
    }

    private List<String> table(String type, String run) {
        return Terminal.lines("haizea-convert-data", "-t", type, results.resolve(run + ".dat"));
    }

    @Test
    void otherFilesAreNeverReplaced() throws IOException {
        Path notes = Files.writeString(Files.createDirectory(results).resolve("off_a.dat"), "notes");
        Path own = Files.writeString(results.resolve("off_a.conf"), "[general]");

        assertThat(run("haizea-sweep").err()).contains("off_a.dat: this is not one of our data files");
        assertThat(run("haizea-generate-configs", "-d", results).err()).contains("off_a.conf: this file was not");
        assertThat(notes).hasContent("notes");
        assertThat(own).hasContent("[general]");
    }

    @Test
    void scriptsLeaveOutExcludedAndFinishedRuns() throws IOException {
        Path template = Files.writeString(folder.resolve("t"), "% for n, f in configs:\n${n}\n% endfor\n");
        sweep();
        Files.delete(results.resolve("easy_b.dat"));

        assertThat(run("haizea-generate-scripts", "-d", folder, "-t", template, "-x", "off,*_b")
                        .out())
                .isEqualTo("easy_a\n");
        assertThat(run("haizea-generate-scripts", "-d", folder, "-t", template, "-m")
                        .out())
                .isEqualTo("easy_b\n");
        assertThat(Terminal.error("haizea", "-c", multi)).contains("run it with haizea-sweep");
    }
}
