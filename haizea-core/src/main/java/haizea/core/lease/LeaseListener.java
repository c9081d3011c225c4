package haizea.core.lease;

/** Follows the scheduler. A change of stage is an action for an enactor; every change is one for a store. */
public interface LeaseListener {
    /** A new lease comes from the stage {@link Stage#SUBMITTED}. It must not call back into the scheduler. */
    void leaseChanged(Lease before, Lease after, long now);

    /** The CPU that a running lease's VMs use, in percent of a core: a figure for each, or one for all. */
    default void loadReported(int lease, double[] percent, long now) {}

    /** A host has failed, or was repaired. What that does to leases follows. */
    default void hostChanged(int host, boolean isUp, long now) {}
}
