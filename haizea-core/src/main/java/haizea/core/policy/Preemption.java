package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;

/** The built-in preemption policies. */
public enum Preemption implements PreemptionPolicy {
    NONE,
    RESERVATIONS_PREEMPT;

    @Override
    public boolean mayPreempt(LeaseRequest newcomer, Lease victim) {
        return this == RESERVATIONS_PREEMPT
                && newcomer.type() == LeaseType.ADVANCE_RESERVATION
                && victim.type() == LeaseType.BEST_EFFORT;
    }
}
