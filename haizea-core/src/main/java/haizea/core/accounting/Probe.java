package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.scheduling.LeaseListener;

/** Collects one family of figures. */
public interface Probe extends LeaseListener {
    @Override
    default void leaseChanged(Lease before, Lease after, long now) {}

    /** The last word on a lease: it has finished, or the run ends without it. */
    default void leaseClosed(Lease lease, long now) {}

    default void runEnded(long now) {}
}
