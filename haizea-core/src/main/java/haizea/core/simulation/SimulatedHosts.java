package haizea.core.simulation;

import static haizea.slottable.Interval.NEVER;

import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.scheduling.Scheduler;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;

/** Hosts that run simulated VMs, and that fail at random and are repaired. Listen with it, and let it report. */
public final class SimulatedHosts implements Probe {
    /** How failures are drawn. */
    public record Faults(long seed, long repairSeconds) {}

    /** Each host draws from its own generator, so its failures do not depend on what else happens. */
    private record Change(long time, int host, boolean toUp, SplittableRandom random) {}

    private final Site site;
    private final Faults faults;
    private final SimulatedVms vms;
    private final PriorityQueue<Change> changes =
            new PriorityQueue<>((a, b) -> a.time != b.time ? Long.compare(a.time, b.time) : a.host - b.host);

    public SimulatedHosts(Site site, Faults faults, long now, ToLongFunction<Lease> realSeconds) {
        this.site = site;
        this.faults = faults;
        vms = new SimulatedVms(site, realSeconds);
        SplittableRandom seeds = new SplittableRandom(faults.seed);
        for (int host = 0; host < site.hosts().count(); host++) {
            if (site.traits(host).failuresPerHour() > 0) {
                drawFailure(host, now, seeds.split());
            }
        }
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        vms.leaseChanged(before, after, now);
    }

    public long nextEvent() {
        return Math.min(vms.nextEvent(), changes.isEmpty() ? NEVER : changes.element().time);
    }

    /** Tells the scheduler all that has happened up to its present. */
    public void report(Scheduler scheduler) {
        vms.report(scheduler);
        while (!changes.isEmpty() && changes.element().time <= scheduler.now()) {
            Change change = changes.remove();
            scheduler.reportHost(change.host, change.toUp);
            if (change.toUp) {
                drawFailure(change.host, change.time, change.random);
            } else {
                changes.add(new Change(change.time + faults.repairSeconds, change.host, true, change.random));
            }
        }
    }

    private void drawFailure(int host, long from, SplittableRandom random) {
        double seconds = random.nextExponential() * 3600 / site.traits(host).failuresPerHour();
        changes.add(new Change(from + 1 + (long) Math.min(seconds, 1e15), host, false, random));
    }
}
