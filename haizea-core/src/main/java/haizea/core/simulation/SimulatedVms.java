package haizea.core.simulation;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.placement.Workloads;
import haizea.core.scheduling.Scheduler;
import haizea.slottable.Run;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Stands in for VMs. Only it knows how long each will really run, and how busy it is meanwhile. */
final class SimulatedVms implements LeaseListener {
    /** A power-off, or a report of the load, in the run that began at {@code runStart}. */
    @SuppressWarnings("ArrayRecordComponent") // Private, and compared only by time.
    private record Event(long time, long arrival, int lease, long runStart, double @Nullable [] series)
            implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(arrival, other.arrival);
        }
    }

    private final Site site;
    private final int cpuKind;
    private final ToLongFunction<Lease> realSeconds;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Map<Integer, Double> workDone = new HashMap<>();

    SimulatedVms(Site site, ToLongFunction<Lease> realSeconds) {
        this.site = site;
        this.cpuKind = site.kindOf(Capacity.CPU);
        this.realSeconds = realSeconds;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        boolean ran = before.stage() == Stage.RUNNING;
        boolean runs = after.stage() == Stage.RUNNING;
        if (ran
                && runs
                && before.slot().runStart() == after.slot().runStart()
                && !LiveMove.runsElsewhere(before, after)) {
            return;
        }
        double work = Workloads.work(after.request());
        if (work > 0
                && (after.stage() == Stage.FINISHED
                        || (!runs && !after.progress().hasRun()))) {
            workDone.remove(after.id());
        } else if (work > 0 && ran) {
            workDone.merge(
                    after.id(), mips(before) * (double) (now - before.slot().runStart()), Double::sum);
        }
        if (runs) {
            beginRun(after, work, now);
        }
    }

    private void beginRun(Lease lease, double work, long now) {
        long runStart = lease.slot().runStart();
        long left = realSeconds.applyAsLong(lease) - lease.progress().ranSeconds();
        if (work > 0) {
            left = Math.min(left, Math.max(1, (long)
                    Math.ceil((work - workDone.getOrDefault(lease.id(), 0.0)) / mips(lease))));
        }
        if (left < lease.remainingSeconds()) {
            events.add(new Event(Math.max(now, runStart + left), lease.arrival(), lease.id(), runStart, null));
        }
        double[] series = Workloads.load(lease.request());
        if (series.length > 0) {
            events.add(new Event(now, lease.arrival(), lease.id(), runStart, series));
        }
    }

    /** A gang is as fast as its slowest VM. */
    private double mips(Lease lease) {
        double slowest = Double.POSITIVE_INFINITY;
        for (Run run : lease.slot().placement().runs()) {
            for (int host = run.firstHost();
                    host < Math.min(run.endHost(), site.hosts().count());
                    host++) {
                slowest = Math.min(slowest, Workloads.mips(run.shape().amount(cpuKind), site.traits(host)));
            }
        }
        return slowest;
    }

    long nextEvent() {
        return events.isEmpty() ? NEVER : events.element().time;
    }

    void report(Scheduler scheduler) {
        while (nextEvent() <= scheduler.now()) {
            Event event = events.remove();
            Lease lease = scheduler.find(event.lease).orElse(null);
            // A run that was interrupted meanwhile is over; the next one has events of its own.
            if (lease == null || lease.stage() != Stage.RUNNING || lease.slot().runStart() != event.runStart) {
                continue;
            }
            double[] series = event.series;
            if (series == null) {
                scheduler.endEarly(event.lease);
                continue;
            }
            long ran = lease.progressAt(scheduler.now()).ranSeconds();
            scheduler.reportLoad(
                    event.lease, new double[] {series[(int) (ran / Workloads.LOAD_PERIOD % series.length)]});
            if (series.length > 1) {
                long next = scheduler.now() + Workloads.LOAD_PERIOD - ran % Workloads.LOAD_PERIOD;
                events.add(new Event(next, event.arrival, event.lease, event.runStart, series));
            }
        }
    }
}
