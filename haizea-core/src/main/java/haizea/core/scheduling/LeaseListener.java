package haizea.core.scheduling;

import haizea.core.lease.Lease;

/** Follows the scheduler. A change of stage is an action for an enactor; every change is one for a store. */
public interface LeaseListener {
    /** A new lease comes from the stage {@link Stage#SUBMITTED}. It must not call back into the scheduler. */
    void leaseChanged(Lease before, Lease after, long now);
}
