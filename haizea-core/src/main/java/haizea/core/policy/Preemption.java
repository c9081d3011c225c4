package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;

/** The built-in preemption policies. */
public enum Preemption implements PreemptionPolicy {
    NONE,
    /** Reservations preempt best-effort leases. */
    RESERVATIONS_PREEMPT,
    /** Reservations and deadline leases preempt best-effort leases, and deadline leases that can afford it. */
    DEADLINE;

    @Override
    public boolean mayPreempt(LeaseRequest newcomer, Lease victim) {
        return switch (this) {
            case NONE -> false;
            case RESERVATIONS_PREEMPT ->
                newcomer.type() == LeaseType.ADVANCE_RESERVATION && victim.type() == LeaseType.BEST_EFFORT;
            case DEADLINE -> newcomer.type() == LeaseType.ADVANCE_RESERVATION || newcomer.type() == LeaseType.DEADLINE;
        };
    }
}
