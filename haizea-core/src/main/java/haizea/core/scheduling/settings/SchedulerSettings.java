package haizea.core.scheduling.settings;

import haizea.core.lease.LeaseRequest;
import haizea.core.policy.Policies;
import java.util.OptionalLong;

/**
 * How a site schedules.
 *
 * @param futureReservations how many queued leases may hold a reservation; with 0 none overtakes another
 */
public record SchedulerSettings(
        int futureReservations,
        Suspension suspension,
        GapThreshold gapThreshold,
        Migration migration,
        DeadlinePlanning deadlinePlanning,
        OverheadRates rates,
        ImageSettings images,
        PlacementSettings placement,
        Policies policies) {

    /** Which leases may be suspended. */
    public enum Suspension {
        NONE,
        SERIAL_ONLY,
        ALL
    }

    /** Whether a suspended VM may resume on another host. */
    public enum Migration {
        NO,
        YES,
        YES_NOTRANSFER
    }

    /** What is tried for a deadline lease that does not fit as things stand. */
    public enum DeadlinePlanning {
        /** Nothing. */
        SIMPLE,
        /** Other orders of the leases that have not started. */
        SWAP,
        /** Those, with leases split into several slots. */
        BACKFILL
    }

    /** The shortest gap worth starting in, for a lease that must be suspended at its end. */
    public record GapThreshold(double factor, OptionalLong forcedSeconds) {
        public long seconds(long overheadSeconds) {
            long threshold = forcedSeconds.orElse((long) Math.ceil(overheadSeconds * (1 + factor)));
            return Math.max(threshold, overheadSeconds + 1);
        }
    }

    public SchedulerSettings with(Policies others) {
        return new SchedulerSettings(
                futureReservations,
                suspension,
                gapThreshold,
                migration,
                deadlinePlanning,
                rates,
                images,
                placement,
                others);
    }

    public boolean splitsDeadlineLeases() {
        return deadlinePlanning == DeadlinePlanning.BACKFILL;
    }

    public boolean maySuspend(LeaseRequest request) {
        return request.preemptible()
                && (suspension == Suspension.ALL
                        || (suspension == Suspension.SERIAL_ONLY
                                && request.nodes().count() == 1));
    }
}
