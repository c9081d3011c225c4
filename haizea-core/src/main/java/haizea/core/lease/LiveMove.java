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

    /** Whether a VM's migration ended in this change of a lease. */
    public static boolean completes(Lease before, Lease after) {
        return before.move() != null
                && runsElsewhere(before, after)
                && after.slot().placement().vms() == before.slot().placement().vms()
                && after.slot().placement().runOf(before.move().vm).firstHost()
                        == before.move().host();
    }

    /** Whether a lease goes on running with another placement: by a migration, for maintenance, or in another size. */
    public static boolean runsElsewhere(Lease before, Lease after) {
        return before.stage() == Stage.RUNNING
                && after.stage() == Stage.RUNNING
                && !before.slot().placement().equals(after.slot().placement());
    }
}
