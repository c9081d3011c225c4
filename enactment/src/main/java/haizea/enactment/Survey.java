package haizea.enactment;

import haizea.core.lease.Capacity;
import haizea.core.scheduling.HostCondition;
import java.util.List;

/** What a source found. Our VMs that are on no host, and have no news, are left out. */
public record Survey(List<Host> hosts, List<Sighting> vms) {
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
