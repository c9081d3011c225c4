package haizea.sim;

import static haizea.slottable.Interval.NEVER;

import haizea.config.trace.TraceEntry;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Scheduler;
import java.util.List;
import java.util.PriorityQueue;

/** Stands in for the VMs of a replay. Only it knows how long each will really run. */
final class SimulatedVms implements Probe {
    private record PowerOff(long time, long arrival, int lease, long runStart) implements Comparable<PowerOff> {
        @Override
        public int compareTo(PowerOff other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(arrival, other.arrival);
        }
    }

    private final List<TraceEntry> entries;
    private final PriorityQueue<PowerOff> powerOffs = new PriorityQueue<>();

    /** The entries are submitted in this order, so a lease's arrival number finds its own. */
    SimulatedVms(List<TraceEntry> entries) {
        this.entries = entries;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (after.stage() == Stage.RUNNING && before.stage() != Stage.RUNNING) {
            long left = entries.get((int) after.arrival()).realSeconds()
                    - after.progress().ranSeconds();
            if (left < after.remainingSeconds()) {
                powerOffs.add(new PowerOff(now + left, after.arrival(), after.id(), now));
            }
        }
    }

    long nextEnd() {
        return powerOffs.isEmpty() ? NEVER : powerOffs.element().time;
    }

    void reportEnds(Scheduler scheduler) {
        while (nextEnd() == scheduler.now()) {
            PowerOff end = powerOffs.remove();
            Lease lease = scheduler.find(end.lease).orElse(null);
            // A run that was interrupted meanwhile does not end now; the next one has a power-off of its own.
            if (lease != null && lease.stage() == Stage.RUNNING && lease.slot().runStart() == end.runStart) {
                scheduler.endEarly(end.lease);
            }
        }
    }
}
