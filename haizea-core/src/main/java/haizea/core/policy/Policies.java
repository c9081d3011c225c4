package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;

public record Policies(
        AdmissionPolicy admission,
        PreemptionPolicy preemption,
        PricingPolicy pricing,
        QueueOrder order,
        Limits limits) {
    public boolean mayPreempt(LeaseRequest newcomer, Lease victim) {
        return preemption.mayPreempt(newcomer, victim)
                && limits.of(newcomer.user()).mayPreempt();
    }
}
