package haizea.core.scheduling.hosts;

import haizea.core.lease.Capacity;

/**
 * How a real host stands.
 *
 * @param foreign what VMs that are not ours take of its capacity
 * @param saveRate in MB/s as measured, or 0 if it has not been; likewise the next
 */
public record HostCondition(Status status, Capacity foreign, double saveRate, double restoreRate) {
    public static final HostCondition IDLE = new HostCondition(Status.OPEN, Capacity.NOTHING, 0, 0);

    public enum Status {
        OPEN,
        /** It takes nothing new, and what runs there goes on. */
        CLOSED,
        /** As closed, and it counts against its reliability. Its VMs may still run. */
        UNREACHABLE,
        /** All that ran there is lost. */
        FAILED
    }
}
