package haizea.tools.sweep;

import static java.util.stream.Collectors.toSet;

import haizea.config.Console;
import haizea.config.multi.Quoting;
import haizea.config.multi.SweepRun;
import haizea.formats.data.DataFileReader;
import haizea.formats.io.WholeFile;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.Words;
import haizea.tools.cli.Table;
import haizea.tools.cli.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Brings the results of some runs up to date. The data files are its only memory, so it can be stopped at any time. */
final class Sweep {
    private final List<SweepRun> runs;
    private final Path folder;
    private final boolean force;
    private final Workers workers;
    private final Console console;
    private final Runner runner = new Runner();

    Sweep(List<SweepRun> runs, Path folder, boolean force, Workers workers, Console console) {
        this.runs = runs;
        this.folder = folder;
        this.force = force;
        this.workers = workers;
        this.console = console;
    }

    void warnOfStrangers() {
        Set<String> own = runs.stream().map(run -> run.name() + ".dat").collect(toSet());
        List<Path> strangers = (Files.isDirectory(folder) ? DataFileReader.filesIn(folder) : List.<Path>of())
                .stream()
                        .filter(file -> !own.contains(String.valueOf(file.getFileName())))
                        .toList();
        if (!strangers.isEmpty()) {
            console.warn(folder + " also holds " + Words.count(strangers.size(), "result") + " of other runs, such as "
                    + strangers.get(0).getFileName() + "; a report of the folder includes them");
        }
    }

    void list() {
        List<Boolean> current = current();
        Table table = new Table("Run", "Result");
        for (int i = 0; i < runs.size(); i++) {
            boolean exists = Files.exists(RunFiles.of(runs.get(i)).data());
            table.add(runs.get(i).name(), current.get(i) ? "up to date" : exists ? "outdated" : "missing");
        }
        table.print(console.out());
    }

    int runHere() {
        List<SweepRun> due = due();
        return follow(
                due,
                progress -> workers.map(due, run -> {
                    progress.finished(run, runner.run(run, progress::warn));
                    return run;
                }));
    }

    int runOnSlurm(int mostTasks, List<String> sbatchOptions, boolean wait) {
        Slurm slurm = new Slurm(folder);
        Optional<String> earlier = slurm.unfinishedJob();
        if (earlier.isPresent()) {
            say("Job " + earlier.get() + " is still at work on " + folder
                    + (wait ? "; waiting for it." : "; nothing was submitted."));
            if (!wait) {
                return 1;
            }
            slurm.await(() -> {});
        }
        List<SweepRun> due = due();
        if (due.isEmpty()) {
            return conclude(0, 0);
        }
        int tasks = Math.min(mostTasks, due.size());
        String job = slurm.submit(due, tasks, sbatchOptions);
        say("Submitted job " + job + ": " + Words.count(due.size(), "run") + " in " + Words.count(tasks, "task")
                + ". It goes on without this command; 'scancel " + job + "' stops it.");
        if (!wait) {
            return 0;
        }
        return follow(due, progress -> slurm.follow(due, tasks, progress));
    }

    private int follow(List<SweepRun> due, Consumer<ProgressLine> work) {
        try (ProgressLine progress = new ProgressLine(console, due.size())) {
            progress.begin();
            work.accept(progress);
            return conclude(due.size(), progress.failed());
        }
    }

    private List<Boolean> current() {
        return workers.map(runs, run -> !force && runner.hasCurrentResult(run));
    }

    private List<SweepRun> due() {
        List<Boolean> current = current();
        List<SweepRun> due = IntStream.range(0, runs.size())
                .filter(i -> !current.get(i))
                .mapToObj(runs::get)
                .toList();
        Set<String> fileNames = new HashSet<>();
        for (SweepRun run : due) {
            RunFiles files = RunFiles.of(run);
            files.setAside();
            fileNames.add(String.valueOf(files.data().getFileName()));
        }
        try {
            WholeFile.removeLeftovers(Files.isDirectory(folder) ? folder : Files.createDirectories(folder), fileNames);
        } catch (IOException e) {
            throw EnvironmentException.cannot("use the folder", folder, e);
        }
        return due;
    }

    private int conclude(int due, int failed) {
        say(Words.count(runs.size(), "run") + ": " + (due - failed) + " done, " + (runs.size() - due) + " up to date, "
                + failed + " failed.");
        if (failed < runs.size()) {
            say("To see the results: haizea-report " + Quoting.shell(folder.toString()));
        }
        return failed == 0 ? 0 : 1;
    }

    private void say(String line) {
        console.out().println(Words.oneLine(line));
        console.out().flush();
    }
}
