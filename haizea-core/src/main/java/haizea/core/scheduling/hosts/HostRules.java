package haizea.core.scheduling.hosts;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What real hosts forbid, beyond their capacity. The sets are never changed, and null stands for every host. */
public interface HostRules {
    HostRules NONE = new HostRules() {};

    /** Where the lease may be planned now. */
    default @Nullable BitSet hostsFor(Lease lease) {
        return null;
    }

    /** Where a VM's memory can go on from that host, which is among them. */
    default @Nullable BitSet destinations(LeaseRequest request, int from) {
        return null;
    }

    /** Whether its VMs' memory can be saved or sent. The answer for a request never changes. */
    default boolean maySave(LeaseRequest request) {
        return true;
    }
}
