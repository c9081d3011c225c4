package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Site;
import java.util.Collection;

/** Collects one family of figures. */
public interface Probe extends LeaseListener {
    @Override
    default void leaseChanged(Lease before, Lease after, long now) {}

    /** The last word on a lease: it has finished, or the run ends without it. */
    default void leaseClosed(Lease lease, long now) {}

    /** Real hosts have come or gone. The leases are the unfinished ones, in the new site's terms. */
    default void siteChanged(Site site, Collection<Lease> leases, long now) {}

    default void runEnded(long now) {}
}
