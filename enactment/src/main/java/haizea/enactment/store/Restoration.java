package haizea.enactment.store;

import haizea.enactment.model.Stored;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.records.Counter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows from a store that may be older than the hosts, as one from a backup is: new leases get ids that no host
 * knows, and after a restore no VM starts until every host has said what it runs.
 */
public final class Restoration {
    private final Hypervisor hypervisor;
    private final HostPoller poller;
    private final boolean isRestored;
    private int lastId;
    private boolean isWaiting;
    private @Nullable List<String> noted;

    public Restoration(Hypervisor hypervisor, SchedulerPort port, HostPoller poller) {
        this.hypervisor = hypervisor;
        this.poller = poller;
        isRestored = port.records().get(Stored.RESTORED).isPresent();
        lastId = (int) Counter.of(port.records().get(Stored.LAST_LEASE));
        isWaiting = isRestored;
    }

    /** Whether this server began on a backup. */
    public boolean isRestored() {
        return isRestored;
    }

    /** The hosts on which VMs may run that the backup has elsewhere. */
    public List<String> awaitedHosts() {
        return isWaiting ? poller.unheard() : List.of();
    }

    /** After each step. Where owners can edit their VMs, the ids there count only after a restore. */
    public void update(SupervisorStore store, boolean hasSteered) {
        if (poller.lastLease() > lastId && (isWaiting || hypervisor.isExclusive())) {
            lastId = poller.lastLease();
            store.unstored().put(Stored.LAST_LEASE, new Counter(lastId));
        }
        if (isWaiting && hasSteered && !awaitedHosts().equals(noted)) {
            noted = awaitedHosts();
            isWaiting = !noted.isEmpty();
            if (isWaiting) {
                store.unstored().put(Stored.RESTORED, new Stored.Restored(noted));
            } else {
                store.unstored().remove(Stored.RESTORED);
            }
        }
    }
}
