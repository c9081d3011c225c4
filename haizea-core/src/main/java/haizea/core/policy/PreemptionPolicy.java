package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import java.util.Comparator;

/** Decides who gives way. It is asked only about leases that are marked preemptible and hold no exact promise. */
public interface PreemptionPolicy {
    boolean mayPreempt(LeaseRequest newcomer, Lease victim);

    /** Puts first the leases that should give way first. By default those are the youngest. */
    default Comparator<Lease> victimOrder() {
        return (a, b) -> Long.compare(b.arrival(), a.arrival());
    }
}
