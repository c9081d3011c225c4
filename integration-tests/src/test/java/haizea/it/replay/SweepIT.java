package haizea.it.replay;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.Project;
import haizea.it.support.Terminal;
import haizea.it.support.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepIT {
    private static final Path BIN = Project.ROOT.resolve("bin");
    private static final Path SAMPLE = Project.ROOT.resolve("config/samples/replay.conf");

    private Path folder;

    @BeforeEach
    void makeAnAwkwardFolder(@TempDir Path parent) throws IOException {
        folder = Files.createDirectory(parent.resolve("it's \"100%\" ; $(pwd) `pwd`"));
    }

    private Terminal run(Object... command) throws IOException, InterruptedException {
        return Terminal.launch(folder, command);
    }

    @Test
    void theShellAndSlurmScriptsRunFromAnAwkwardFolder() throws IOException, InterruptedException {
        run(BIN.resolve("haizea-generate-configs"), "-c", SAMPLE, "--vary", "seed=1,2", "-d", "etc");
        for (String kind : new String[] {"shell", "slurm"}) {
            Terminal script = run(
                    BIN.resolve("haizea-generate-scripts"),
                    "-c",
                    SAMPLE,
                    "--vary",
                    "seed=1,2",
                    "-d",
                    "etc",
                    "-t",
                    kind);
            Files.writeString(folder.resolve(kind), script.out());
        }

        assertThat(run("env", "SLURM_ARRAY_TASK_ID=1", "sh", "slurm").status()).isZero();
        assertThat(folder.resolve("results").toFile().list()).containsExactly("lab-day_seed=2.dat");
        assertThat(run("sh", "shell").status()).isZero();
        assertThat(folder.resolve("results").toFile().list()).hasSize(2);
    }

    /** The stand-ins answer as Slurm 22.05 does, and run the array's tasks before sbatch returns. */
    @Test
    void onSlurmTheTasksShareTheRunsAndAFailureIsReported() throws IOException, InterruptedException {
        Path programs = Files.createDirectory(folder.resolveSibling("slurm"));
        Files.writeString(programs.resolve("squeue"), "#!/bin/sh\n");
        Files.writeString(programs.resolve("sbatch"), """
                #!/bin/sh
                echo "$*" > asked
                for word; do case $word in --array=0-*) last=${word#*0-} ;; esac; done
                for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task sh "$word" >/dev/null 2>&1; done
                echo '17;cluster'
                """);
        Stream.of(programs.toFile().listFiles()).forEach(program -> program.setExecutable(true));

        Terminal result = run(
                "env",
                "PATH=" + programs + ":" + System.getenv("PATH"),
                BIN.resolve("haizea-sweep"),
                "-c",
                SAMPLE,
                "--vary",
                "backfilling=off,intermediate,conservative",
                "--slurm",
                "--tasks",
                2,
                "--",
                "--time=5");

        assertThat(result.out())
                .startsWith("Submitted job 17: 3 runs in 2 tasks")
                .contains("3 runs: 2 done, 0 up to date, 1 failed");
        assertThat(result.err()).containsPattern("intermediate failed: .* needs backfilling-reservations");
        assertThat(result.status()).isEqualTo(1);
        assertThat(folder.resolve("asked")).content().contains("100%%", " --time=5 ");
    }

    @Test
    void aKilledSweepGoesOnWhereItStopped() throws Exception {
        String[] command = {BIN.resolve("haizea-sweep").toString(), "-c", SAMPLE.toString(), "--vary", "seed=1..60"};
        Process first = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("first.txt").toFile())
                .start();
        try {
            Waiting.until("a run has finished", () -> Files.exists(folder.resolve("results/lab-day_seed=1.dat")));
        } finally {
            first.destroyForcibly().waitFor();
        }
        int kept = folder.resolve("results").toFile().list((parent, name) -> name.endsWith(".dat")).length;

        assertThat(run((Object[]) command).out())
                .startsWith("60 runs: " + (60 - kept) + " done, " + kept + " up to date, 0 failed.");
        assertThat(folder.resolve("results").toFile().list()).hasSize(2 * 60);
    }
}
