package haizea.core.usage;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import org.jspecify.annotations.Nullable;

/** A stretch of time in which a lease's VMs ran. Work that was lost afterwards counts too. */
public record Consumption(String user, Nodes nodes, long start, long end) {

    /** The run that this change has ended, or null. */
    public static @Nullable Consumption endedBy(Lease before, Lease after, long now) {
        if (before.stage() != Stage.RUNNING && before.stage() != Stage.RESUMING) {
            return null;
        }
        long gained = after.progress().ranSeconds() - before.progress().ranSeconds();
        if (gained > 0) {
            long end = after.progress().lastEnd();
            return of(before, end - gained, end);
        }
        // A run that is over and gained nothing was only planned: its VMs never came up.
        boolean wasLost = after.stage() == Stage.STOPPING
                || now < before.slot().runEnd()
                || before.slot().ending() == Slot.Ending.RESTART;
        return after.stage() != Stage.RUNNING && wasLost ? soFar(before, now) : null;
    }

    /** The run that is under way, or null. */
    public static @Nullable Consumption soFar(Lease lease, long now) {
        return lease.stage() == Stage.RUNNING
                ? of(lease, lease.slot().runStart(), Math.min(now, lease.slot().runEnd()))
                : null;
    }

    private static @Nullable Consumption of(Lease lease, long start, long end) {
        return end > start
                ? new Consumption(lease.request().user(), lease.request().nodes(), start, end)
                : null;
    }

    public Consumption between(long from, long until) {
        return new Consumption(user, nodes, Math.max(start, from), Math.min(end, until));
    }

    public long vmSeconds() {
        return nodes.count() * (end - start);
    }

    public ResourceSeconds resourceSeconds() {
        return ResourceSeconds.of(nodes, end - start);
    }
}
