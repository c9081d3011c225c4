package haizea.core.scheduling.hosts;

import haizea.core.lease.Slot;
import haizea.slottable.Interval;
import java.util.BitSet;

/**
 * A time in which some hosts take no VMs.
 *
 * @param hosts never changed
 * @param end {@link Interval#HORIZON} if it has none
 */
public record Maintenance(int id, BitSet hosts, long start, long end, String reason) {
    /** From a later time: with the same end or, if that has passed by then, as long as before. */
    public Maintenance from(long newStart) {
        return new Maintenance(id, hosts, newStart, end > newStart ? end : end + newStart - start, reason);
    }

    public boolean hits(Slot slot) {
        return slot.start() < end
                && start < slot.end()
                && slot.placement().runs().stream()
                        .anyMatch(run ->
                                !hosts.get(run.firstHost(), run.endHost()).isEmpty());
    }
}
