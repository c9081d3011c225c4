package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;

/** How much later than it might have a best-effort lease ran. */
public final class Delays {
    private static final long SHORTEST_COUNTED_SECONDS = 10;

    private Delays() {}

    public static boolean counts(Lease lease) {
        return lease.type() == LeaseType.BEST_EFFORT
                && lease.state() == LeaseState.DONE
                && lease.progress().hasRun();
    }

    public static long waitSeconds(Lease lease) {
        return lease.progress().firstStart() - lease.request().timing().submit();
    }

    public static double slowdown(Lease lease) {
        return slowdown(
                lease, lease.request().timing().submit(), lease.progress().ranSeconds());
    }

    public static double slowdown(Lease lease, long since, long idealSeconds) {
        return slowdown(lease.progress().lastEnd() - since, idealSeconds);
    }

    static double slowdown(long takenSeconds, long idealSeconds) {
        return (double) takenSeconds / (double) Math.max(idealSeconds, SHORTEST_COUNTED_SECONDS);
    }
}
