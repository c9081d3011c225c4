package haizea.core.scheduling.state;

import haizea.core.lease.Lease;
import haizea.core.reason.Reason;
import org.jspecify.annotations.Nullable;

/** A rule with accounts of its own, beside the hosts' capacity. A {@link Draft} drives it, and a commit asks it. */
public interface Constraint {
    Runnable NOTHING_TO_UNDO = () -> {};

    /** Counts the lease as it now stands, in place of whatever had its id. Returns what undoes that. */
    Runnable count(Lease lease);

    /** Why a lease, which has been counted, may not change so; or null. */
    @Nullable
    Reason violation(Lease before, Lease after);
}
