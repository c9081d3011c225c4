package haizea.core.lease;

import static haizea.slottable.Interval.NEVER;

import haizea.slottable.Placement;
import java.util.BitSet;

/**
 * How a lease's disk image reaches the hosts on which it will boot.
 *
 * @param sentVms the VMs that need a copy from the repository, as their host has none; never changed
 * @param start with {@code end}, when the repository's link is used for that
 */
public record Delivery(Placement placement, BitSet sentVms, long start, long end, Status status) {
    public enum Status {
        WAITING,
        SENDING,
        ARRIVED
    }

    public long nextEvent() {
        return switch (status) {
            case WAITING -> start;
            case SENDING -> end;
            case ARRIVED -> NEVER;
        };
    }

    public Delivery stepped() {
        return new Delivery(placement, sentVms, start, end, status == Status.WAITING ? Status.SENDING : Status.ARRIVED);
    }

    Delivery to(Placement other) {
        return new Delivery(other, sentVms, start, end, status);
    }

    public Delivery movedTo(long newStart) {
        return new Delivery(placement, sentVms, newStart, newStart + end - start, status);
    }

    /** Whether an image arrived in this change of a lease. */
    public static boolean arrives(Lease before, Lease after) {
        Delivery was = before.delivery();
        Delivery is = after.delivery();
        return was != null
                && is != null
                && was.status != Status.ARRIVED
                && is.status == Status.ARRIVED
                && was.end == is.end
                && was.placement.equals(is.placement)
                && !is.sentVms.isEmpty();
    }
}
