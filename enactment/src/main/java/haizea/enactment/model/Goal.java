package haizea.enactment.model;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;

/** What the plan wants of a lease's VMs at this moment. */
public enum Goal {
    RUNNING,
    SAVED,
    OFF;

    static Goal of(Lease lease) {
        return switch (lease.stage()) {
            case RESUMING, RUNNING -> RUNNING;
            case SUSPENDING, MIGRATING -> SAVED;
            case STOPPING -> lease.slot().ending() == Slot.Ending.RETREAT ? SAVED : OFF;
            case SUBMITTED, QUEUED, PLANNED, FINISHED -> lease.isSuspended() ? SAVED : OFF;
        };
    }
}
