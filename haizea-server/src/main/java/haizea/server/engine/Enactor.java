package haizea.server.engine;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Site;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import java.util.List;

/** The hosts, simulated or real, as the engine's thread sees them. */
public interface Enactor {
    record Change(Lease before, Lease after, long time) {}

    /** {@code problem} says why it takes no leases, or is empty. */
    record Host(String name, Capacity capacity, HostCondition condition, String problem) {}
    /** Another object once hosts have come, gone or changed size. The scheduler is then built anew. */
    Site site();

    /** A stored lease, for a scheduler on that site. */
    Lease adapt(Lease stored, Site site);

    /** Before a new scheduler takes over the stored leases. The listener hears of them, and of its every change. */
    LeaseListener begin(Site site, long now);

    HostRules rules();

    /** Whether anything was done to start the VMs for the run that the lease is in. */
    boolean cameUp(Lease lease);
    /** Whether the lease's users hear of a start or a move only after {@link Transaction#confirmRun}. */
    default boolean confirmsRuns(Lease lease) {
        return false;
    }

    long nextEvent();

    /** Tells the scheduler what has happened on the hosts. */
    void report(Scheduler scheduler);

    /** Changes that are on disk, and so may be acted on. */
    void stored(List<Change> changes);

    /** By number. Any thread may ask. */
    List<Host> hosts();
}
