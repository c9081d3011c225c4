package haizea.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepIT {
    private static final Path BIN = LauncherIT.ROOT.resolve("bin");
    private static final Path SAMPLE = LauncherIT.ROOT.resolve("config/samples/replay.conf");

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

    @Test
    void aKilledSweepGoesOnWhereItStopped() throws Exception {
        String[] command = {BIN.resolve("haizea-sweep").toString(), "-c", SAMPLE.toString(), "--vary", "seed=1..200"};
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
                .startsWith("200 runs: " + (200 - kept) + " done, " + kept + " up to date, 0 failed.");
    }
}
