package haizea.tools.sweep;

import haizea.config.Console;
import haizea.config.multi.MultiConfiguration;
import haizea.config.multi.SweepRun;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Workers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-sweep}. */
public final class SweepCommand implements Command {
    /** Slurm's default limit is 1,001. */
    private static final String USUAL_TASKS = "1000";

    private static final String REPORT_PROBES = "best-effort cpu-utilization schedule";

    @Override
    public String synopsis() {
        return "-c FILE [OPTION...] [-- SBATCH-OPTION...]";
    }

    @Override
    public String purpose() {
        return "Runs every combination of a multi-configuration, but for those whose results are up to date.";
    }

    @Override
    public Flags flags() {
        return MultiFlags.flags()
                .value("j", "jobs", "N", "How many runs go at once. Default: one for each core.")
                .toggle("n", "dry-run", "List the runs, and say which are up to date.")
                .toggle(null, "force", "Run them all, even those that are up to date.")
                .toggle(null, "own-probes", "Do not add the probes that haizea-report draws: " + REPORT_PROBES + ".")
                .toggle(null, "slurm", "Submit the runs as a job array, and wait for it.")
                .value(
                        null,
                        "tasks",
                        "N",
                        "With --slurm, share the runs among this many tasks at most. Default: " + USUAL_TASKS + ".")
                .toggle(null, "no-wait", "With --slurm, return once the job is submitted.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        if (!line.hasOption("slurm")) {
            Flags.refuseArguments(line);
            if (line.hasOption("tasks") || line.hasOption("no-wait")) {
                throw new InputException("--tasks and --no-wait need --slurm");
            }
        }
        Workers workers = line.hasOption("jobs") ? new Workers(count(line, "jobs", "")) : Workers.onAllCores();
        Sweep sweep = sweep(line, workers, console);
        if (line.hasOption("dry-run")) {
            sweep.list();
            return 0;
        }
        return line.hasOption("slurm")
                ? sweep.runOnSlurm(count(line, "tasks", USUAL_TASKS), line.getArgList(), !line.hasOption("no-wait"))
                : sweep.runHere();
    }

    private static int count(CommandLine line, String flag, String byDefault) {
        return (int) Flags.whole(line, flag, byDefault, 1, 100_000);
    }

    private static Sweep sweep(CommandLine line, Workers workers, Console console) {
        Path source = MultiFlags.file(line);
        List<SweepRun> runs;
        Path folder;
        if (Files.isDirectory(source)) {
            if (line.hasOption("vary") || line.hasOption("datadir")) {
                throw new InputException("--vary and --datadir need a file, and " + source + " is a folder");
            }
            runs = new ConfigurationFolder(source).read(console::warn);
            folder = RunFiles.of(runs.get(0)).data().toAbsolutePath().resolveSibling("");
        } else {
            MultiConfiguration multi = MultiFlags.read(line, console);
            runs = multi.runs();
            folder = multi.dataFolder();
        }
        List<SweepRun> ready = runs.stream()
                .map(run -> prepared(run, !line.hasOption("own-probes")))
                .toList();
        Sweep sweep = new Sweep(ready, folder, line.hasOption("force"), workers, console);
        if (!Files.isDirectory(source)) {
            sweep.warnOfStrangers();
        }
        return sweep;
    }

    private static SweepRun prepared(SweepRun run, boolean addProbes) {
        Configuration config = run.configuration();
        if (config.hasRealHosts() || config.get(Options.REAL_CLOCK)) {
            throw config.problem(
                    config.hasRealHosts() ? Options.MODE : Options.REAL_CLOCK,
                    "a sweep replays traces, so it needs mode: simulated and clock: simulated");
        }
        String probes = config.resolved().get(Options.PROBES.fullName()) + " " + REPORT_PROBES;
        return addProbes
                ? new SweepRun(
                        run.name(),
                        run.source(),
                        run.options().with(Options.PROBES, probes, new Place(run.source(), 0)))
                : run;
    }
}
