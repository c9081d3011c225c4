package haizea.sim;

import static haizea.slottable.Interval.NEVER;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.SchedulingOptions;
import haizea.config.workload.Provenance;
import haizea.config.workload.Workload;
import haizea.config.workload.WorkloadFiles;
import haizea.core.accounting.Accounting;
import haizea.core.accounting.Probe;
import haizea.core.accounting.RunTotals;
import haizea.core.lease.Stage;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.formats.data.DataFileWriter;
import haizea.formats.log.LeaseLog;
import haizea.formats.log.Log;
import haizea.formats.log.LogLevel;
import haizea.formats.log.StatusLog;
import haizea.formats.text.Words;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;

/** Runs one configuration from its files to its data file, log and summary. */
public final class Simulation {
    private static final int INSTANTS_BETWEEN_GLANCES = 256;
    private static final long PROGRESS_NANOS = 250_000_000;

    private final Configuration config;
    private final Console console;
    private final Log log;

    public Simulation(Configuration config, Console console) {
        this.config = config;
        this.console = console;
        LocalDateTime start = config.get(Options.STARTTIME);
        log = new Log(console.err(), config.get(Options.LOGLEVEL), start::plusSeconds);
    }

    /** Reads the input without replaying it, and says what it holds. */
    public String describe() {
        Workload workload = read(WorkloadFiles.of(config));
        SchedulingOptions.settings(config, workload.site());
        SchedulingOptions.probes(config);
        return "a replay of " + Words.count(workload.entries().size(), "lease") + " on "
                + Words.count(workload.site().hosts().count(), "host");
    }

    public void run() {
        WorkloadFiles files = WorkloadFiles.of(config);
        if (config.find(Options.DATAFILE).isPresent()) {
            run(files, new Provenance(config, files.byOption()));
        } else {
            Workload workload = read(files);
            replay(workload, SchedulingOptions.settings(config, workload.site()), List.of(), () -> {});
        }
    }

    /** Runs a configuration that has a data file. */
    public void run(WorkloadFiles files, Provenance provenance) {
        Path dataFile = config.get(Options.DATAFILE);
        provenance.refuseToOverwrite(dataFile);
        Workload workload = read(files);
        SchedulerSettings settings = SchedulingOptions.settings(config, workload.site());
        try (DataFileWriter data = new DataFileWriter(dataFile)) {
            Accounting accounting =
                    new Accounting(data, SchedulingOptions.probes(config), workload.site(), settings, 0);
            replay(workload, settings, List.of(accounting), () -> data.commit(provenance.describe()));
        }
        console.out()
                .println("The results are in " + dataFile
                        + "; haizea-report draws them, and haizea-convert-data turns them into CSV.");
    }

    private Workload read(WorkloadFiles files) {
        return Arrivals.reshape(Workload.read(config, files, console::warn), config);
    }

    private void replay(Workload workload, SchedulerSettings settings, List<Probe> recorders, Runnable save) {
        RunTotals totals = new RunTotals(workload.site(), 0);
        Summary summary = new Summary(totals);
        List<Probe> probes = new ArrayList<>(List.of(totals, summary, new LeaseLog(log)));
        probes.addAll(recorders);
        if (config.get(Options.SANITY_CHECK)) {
            probes.add(new SanityCheck(workload.site()));
        }
        Options.StopWhen condition = config.get(Options.STOP_WHEN);
        long stopTime = condition == Options.StopWhen.EXACT ? config.get(Options.STOP_WHEN_TIME) : NEVER;
        try (Recorder recorder = new Recorder(probes)) {
            Replay replay = new Replay(
                    workload,
                    settings,
                    SchedulingOptions.faults(config),
                    new StopRule(condition, stopTime, workload.entries()),
                    List.of(recorder));
            log.write(LogLevel.STATUS, 0, "CLOCK", "Starting simulated clock");
            playToTheEnd(replay, recorder, totals, workload.entries().size());
            recorder.catchUp();
            log.write(LogLevel.STATUS, replay.scheduler().now(), "CLOCK", "Simulated clock has stopped");
            StatusLog.write(log, replay.scheduler(), totals);
            replay.end();
        } finally {
            log.flush();
        }
        save.run();
        summary.print(workload, console.out());
    }

    private void playToTheEnd(Replay replay, Recorder recorder, RunTotals totals, int leases) {
        long statusSeconds = 60 * config.find(Options.STATUS_INTERVAL).orElse(0L);
        long nextStatus = statusSeconds == 0 ? NEVER : statusSeconds;
        long nextProgress = System.nanoTime() + PROGRESS_NANOS;
        long instants = 0;
        for (long now = 0;
                replay.play(now);
                now = Math.min(replay.nextInstant(), replay.scheduler().unfinishedCount() > 0 ? nextStatus : NEVER)) {
            if (now >= nextStatus) {
                recorder.catchUp();
                StatusLog.write(log, replay.scheduler(), totals);
                nextStatus = (now / statusSeconds + 1) * statusSeconds;
            }
            if (console.isTerminal()
                    && ++instants % INSTANTS_BETWEEN_GLANCES == 0
                    && System.nanoTime() > nextProgress) {
                recorder.catchUp();
                long finished = totals.timesEntered(Stage.FINISHED);
                log.progress(100 * finished / Math.max(1, leases) + "%  " + finished + " of " + leases
                        + " leases finished, " + replay.scheduler().queueLength() + " queued, at " + log.date(now));
                nextProgress = System.nanoTime() + PROGRESS_NANOS;
            }
        }
    }
}
