package haizea.tools.benchmark;

import static haizea.slottable.Interval.NEVER;
import static haizea.tools.benchmark.MixedTrace.VM;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.SchedulingOptions;
import haizea.config.workload.Workload;
import haizea.core.accounting.RunTotals;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.scheduling.Scheduler;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.trace.Trace;
import haizea.formats.trace.TraceEntry;
import haizea.sim.Replay;
import haizea.sim.StopRule;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** How fast the scheduler decides on deadline leases when many are planned, and how fast it replays a log of them. */
final class DeadlineBenchmark {
    private static final int HOSTS = 1000;
    private static final int PLANNED = 2000;
    private static final int SAMPLES = 1000;

    private static final Configuration OPTIONS =
            Configuration.of("[scheduling]\npolicy-preemption: deadline\nmigration: yes");

    private final PrintWriter out;

    private final SplittableRandom random = new SplittableRandom(1);

    DeadlineBenchmark(PrintWriter out) {
        this.out = out;
    }

    /** Time passes as leases arrive, so some are running. Measuring begins once enough are planned. */
    void admit(double load) {

        Site site = new Site(Nodes.of(HOSTS, VM));
        Scheduler scheduler =
                new Scheduler(site, SchedulingOptions.settings(OPTIONS, site), 0, (before, after, time) -> {});
        // A lease has 16.5 VMs for 2 hours on average.
        double gapSeconds = 16.5 * 7200 / HOSTS / load;
        List<Long> accepted = new ArrayList<>();
        List<Long> all = new ArrayList<>();
        for (int id = 1; all.size() < SAMPLES; id++) {
            long now = (long) (id * gapSeconds);
            scheduler.advanceTo(now);
            long seconds = random.nextLong(600, 13_800);
            long start = now + random.nextLong((long) (2.6 * PLANNED * gapSeconds));
            LeaseRequest request =
                    LeaseRequest.of(id, timing(now, start, seconds), Nodes.of(random.nextInt(1, 33), VM), true);
            boolean counts = scheduler.unfinishedCount() >= PLANNED && now > 2.6 * PLANNED * gapSeconds;
            long began = System.nanoTime();
            Lease decided = scheduler.submit(request);
            scheduler.settle();
            long nanos = System.nanoTime() - began;
            if (counts) {
                all.add(nanos);
                accepted.addAll(decided.stage() == Stage.FINISHED ? List.of() : List.of(nanos));
            }
        }
        report(
                "%.0f%% load, %d planned on %d hosts: %d of %d accepted",
                100 * load, scheduler.unfinishedCount(), HOSTS, accepted.size(), SAMPLES);
        report("  acceptances: %s", new Latencies(accepted));
        report("  all decisions: %s", new Latencies(all));
    }

    /** Each lease may start on arrival. */
    void replay(Path file, Console console) {
        long began = System.nanoTime();
        Trace trace = Trace.read(file, console::warn);
        if (trace.site() == null) {
            throw new InputException(new Place(file, 0), "the benchmark needs a trace with a <site>");
        }
        List<TraceEntry> entries = new ArrayList<>();
        for (TraceEntry entry : trace.entries()) {
            LeaseRequest request = entry.request();
            Timing timing =
                    timing(entry.arrival(), entry.arrival(), request.timing().duration());
            entries.add(new TraceEntry(request.with(timing, request.nodes()), entry.realSeconds(), entry.line()));
        }
        entries.sort(Comparator.comparingLong(TraceEntry::arrival));
        RunTotals totals = new RunTotals(trace.site(), 0);
        Replay replay = new Replay(
                new Workload(trace.site(), entries, List.of()),
                SchedulingOptions.settings(OPTIONS, trace.site()),
                SchedulingOptions.faults(OPTIONS),
                new StopRule(Options.StopWhen.ALL_LEASES_DONE, NEVER, entries),
                List.of(totals));
        replay.playAll();
        report(
                "%s as %d deadline leases: %.1f s, %d rejected",
                file.getFileName(),
                entries.size(),
                (double) (System.nanoTime() - began) / 1e9,
                totals.count(LeaseState.REJECTED));
    }

    private Timing timing(long submit, long start, long seconds) {
        return MixedTrace.byDeadline(submit, start, seconds, random);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be the only use of another library.
    private void report(String format, Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
        out.flush();
    }
}
