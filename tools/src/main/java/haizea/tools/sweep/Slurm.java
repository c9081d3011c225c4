package haizea.tools.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.multi.Quoting;
import haizea.config.multi.SweepRun;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;

/**
 * A sweep as a job array. Each task sweeps a folder of plain configurations, so a later edit of the multi-configuration
 * does not reach it. The job is named after the data folder, which is how a later command finds it.
 */
final class Slurm {
    private static final long SHORTEST_PAUSE_MILLIS = 500;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    private final Path folder;
    private final String jobName;

    Slurm(Path dataFolder) {
        try {
            folder = Files.createDirectories(dataFolder).toRealPath().resolve(".slurm");
        } catch (IOException e) {
            throw EnvironmentException.cannot("make the folder", dataFolder, e);
        }
        byte[] hash = DigestUtils.sha256(folder.toString());
        jobName = "haizea-sweep-" + HexFormat.of().formatHex(hash, 0, 6);
    }

    /** The number of this sweep's job, while any of its tasks waits or runs. */
    Optional<String> unfinishedJob() {
        return call(List.of("squeue", "--noheader", "--me", "--name=" + jobName, "--format=%F"))
                .lines()
                .filter(line -> line.matches("\\d+"))
                .findFirst();
    }

    /** Returns the job's number. */
    String submit(List<SweepRun> runs, int tasks, List<String> sbatchOptions) {
        Path script = folder.resolve("job.sh");
        try {
            FileUtils.deleteDirectory(folder.toFile());
            for (int task = 0; task < tasks; task++) {
                new ConfigurationFolder(folder.resolve(Integer.toString(task)))
                        .write(IntStream.iterate(task, at -> at < runs.size(), at -> at + tasks)
                                .mapToObj(runs::get)
                                .toList());
            }
            Files.writeString(
                    script,
                    "#!/bin/sh\nexec " + Quoting.shell(Installation.launcher("haizea-sweep"))
                            + " --own-probes --jobs \"${SLURM_CPUS_PER_TASK:-1}\" -c "
                            + Quoting.shell(folder.toString())
                            + "/\"$SLURM_ARRAY_TASK_ID\"\n");
        } catch (IOException e) {
            throw EnvironmentException.cannot("write the job", folder, e);
        }
        List<String> command = new ArrayList<>(List.of("sbatch", "--output=" + outputPattern()));
        command.addAll(sbatchOptions);
        command.addAll(List.of("--parsable", "--job-name=" + jobName, "--array=0-" + (tasks - 1), script.toString()));
        String answer = call(command);
        return answer.lines()
                .filter(line -> line.matches("\\d+(;.*)?"))
                .map(line -> line.replaceFirst(";.*", ""))
                .findFirst()
                .orElseThrow(() -> new EnvironmentException("sbatch gave no job number: " + answer));
    }

    /** Slurm reads {@code %%} as a percent sign, and has no way to spell a backslash beside a task's number. */
    private String outputPattern() {
        if (folder.toString().contains("\\")) {
            throw new InputException(
                    folder + ": Slurm cannot write to a path with a backslash; give another --datadir");
        }
        return folder.toString().replace("%", "%%") + "/%a.out";
    }

    /** Reports each run as its result appears, until the job has left the queue. */
    void follow(List<SweepRun> runs, int tasks, ProgressLine progress) {
        List<RunFiles> files = runs.stream().map(RunFiles::of).toList();
        List<Integer> open =
                new ArrayList<>(IntStream.range(0, runs.size()).boxed().toList());
        await(() -> open.removeIf(at -> {
            boolean isDone = Files.exists(files.get(at).data());
            if (isDone) {
                progress.finished(runs.get(at), Optional.empty());
            }
            return isDone;
        }));
        for (int at : open) {
            String ended = "its task ended without a result; see " + folder.resolve(at % tasks + ".out");
            progress.finished(runs.get(at), Optional.of(files.get(at).failure().orElse(ended)));
        }
    }

    /** Asks less often as time passes, to spare the controller. */
    void await(Runnable afterEachLook) {
        for (long pause = SHORTEST_PAUSE_MILLIS; ; pause = Math.min(LONGEST_PAUSE_MILLIS, pause * 5 / 4)) {
            boolean isOver = unfinishedJob().isEmpty();
            afterEachLook.run();
            if (isOver) {
                return;
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new EnvironmentException("interrupted; the job goes on");
            }
        }
    }

    private static String call(List<String> command) {
        try {
            ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
            // A user's defaults for squeue could hide the job.
            builder.environment().keySet().removeIf(name -> name.startsWith("SQUEUE_"));
            Process process = builder.start();
            process.getOutputStream().close();
            String answer = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new EnvironmentException(command.get(0) + " failed: " + answer);
            }
            return answer;
        } catch (IOException e) {
            throw new EnvironmentException(
                    "--slurm needs Slurm's " + command.get(0) + " on the PATH: " + e.getMessage());
        }
    }
}
