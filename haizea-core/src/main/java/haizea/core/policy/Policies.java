package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import org.jspecify.annotations.Nullable;

public record Policies(
        AdmissionPolicy admission,
        PreemptionPolicy preemption,
        PricingPolicy pricing,
        QueueOrder order,
        Limits limits) {
    public boolean mayPreempt(LeaseRequest newcomer, Lease victim) {
        return preemption.mayPreempt(newcomer, victim) && limits.mayPreempt(newcomer);
    }

    /** Null under any other order. */
    public @Nullable FairShare fairShare() {
        return order instanceof FairShare shares ? shares : null;
    }
}
