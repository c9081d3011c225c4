package haizea.core.lease;

import haizea.slottable.Interval;
import haizea.slottable.Placement;

/**
 * One running VM on its way to another host. It keeps its old host until it has arrived, so the move can be given up at
 * any time.
 *
 * @param arriving the VM on its new host, which it holds from {@code start} to {@code heldUntil}, its slot's end
 */
public record LiveMove(int vm, Placement arriving, long start, long end, long heldUntil) {
    public int host() {
        return arriving.runs().get(0).firstHost();
    }

    public Interval held() {
        return new Interval(start, heldUntil);
    }

    /** Whether a VM changed host in this change of a lease. */
    public static boolean completes(Lease before, Lease after) {
        return before.move() != null
                && after.stage() == Stage.RUNNING
                && !before.slot().placement().equals(after.slot().placement());
    }
}
