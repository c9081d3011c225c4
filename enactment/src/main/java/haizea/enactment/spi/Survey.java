package haizea.enactment.spi;

import haizea.core.lease.Capacity;
import haizea.core.scheduling.hosts.HostCondition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source found. Our VMs that are on no host, and have no news, are left out.
 *
 * @param disks null if they could not be listed
 * @param lastLease the highest lease id that any of its VMs or disks bears, or 0
 */
public record Survey(
        List<Host> hosts, List<VmObservation> vms, @Nullable List<DiskCopy> disks, int lastLease) {
    /**
     * One host.
     *
     * @param capacity less what it keeps for itself
     * @param foreign what VMs that no lease has take of that
     * @param problem why it is not open, or is low on space; or empty
     */
    public record Host(
            String name,
            HostCondition.Status status,
            Capacity capacity,
            Capacity foreign,
            boolean isLowOnSpace,
            String problem) {}
}
