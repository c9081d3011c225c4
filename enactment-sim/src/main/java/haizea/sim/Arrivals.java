package haizea.sim;

import static haizea.slottable.Interval.NEVER;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.workload.Workload;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Timing;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.trace.TraceEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** Moves a workload's arrivals, for another load or another sample. A lease's start and deadline move with it. */
final class Arrivals {
    private Arrivals() {}

    static Workload reshape(Workload workload, Configuration config) {
        long jitter = config.get(Options.ARRIVAL_JITTER);
        boolean rescaled = config.find(Options.OFFERED_LOAD).isPresent();
        if (!rescaled && jitter == 0) {
            return workload;
        }
        List<String> notes = new ArrayList<>(workload.notes());
        double stretch = rescaled ? stretch(workload, config, notes) : 1;
        long seed = new SplittableRandom(config.get(Options.ARRIVAL_SEED)).nextLong();
        List<TraceEntry> entries = new ArrayList<>(workload.entries().size());
        for (TraceEntry entry : workload.entries()) {
            // Drawn by id, so that a lease moves alike in runs that inject different leases beside it.
            long delay = new SplittableRandom(seed + entry.request().id()).nextLong(jitter + 1);
            entries.add(moved(entry, Math.round((double) entry.arrival() * stretch) + delay - entry.arrival()));
        }
        entries.sort(Comparator.comparingLong(TraceEntry::arrival));
        return new Workload(workload.site(), entries, notes);
    }

    /** The load is the CPU time that the leases really use, over the site's between the first and last arrivals. */
    private static double stretch(Workload workload, Configuration config, List<String> notes) {
        List<TraceEntry> entries = workload.entries();
        long siteCpu = workload.site().hosts().totalCpu();
        double work = 0;
        for (TraceEntry entry : entries) {
            long cpu = entry.request().nodes().totalCpu();
            work += cpu <= siteCpu ? (double) cpu * (double) entry.realSeconds() : 0;
        }
        long last = work == 0 ? 0 : entries.get(entries.size() - 1).arrival();
        if (work == 0 || last == entries.get(0).arrival()) {
            throw config.problem(
                    Options.OFFERED_LOAD, "offered-load needs leases that use CPU and arrive at different times");
        }
        double load = work / (double) siteCpu / (double) (last - entries.get(0).arrival());
        double stretch = load / config.get(Options.OFFERED_LOAD);
        if ((double) last * stretch > (double) Times.MAX_SECONDS) {
            throw config.problem(Options.OFFERED_LOAD, "at this offered-load the arrivals would pass 100,000 days");
        }
        notes.add("its own load is " + Values.plain((double) Math.round(1000 * load) / 10)
                + "%; arrival times were multiplied by " + Values.plain((double) Math.round(1000 * stretch) / 1000));
        return stretch;
    }

    private static TraceEntry moved(TraceEntry entry, long seconds) {
        LeaseRequest request = entry.request();
        Timing old = request.timing();
        Timing timing = new Timing(
                old.type(),
                old.submit() + seconds,
                old.start() + seconds,
                old.duration(),
                old.deadline() == NEVER ? NEVER : old.deadline() + seconds);
        return new TraceEntry(request.with(timing, request.nodes()), entry.realSeconds(), entry.line());
    }
}
