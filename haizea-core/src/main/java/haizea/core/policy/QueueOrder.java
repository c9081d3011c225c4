package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import java.util.Optional;

/** The order in which queued leases are served. It hears of every change to a lease. */
public interface QueueOrder extends LeaseListener {
    QueueOrder FCFS = Lease::arrival;

    /** How long a newcomer's trial run lasts, and how long a lease runs before it gives way to one. */
    record Trials(long seconds, long leastRunSeconds) {}

    /** The lowest goes first. No two leases have the same, and it does not change while the lease is queued. */
    long rank(Lease lease);

    @Override
    default void leaseChanged(Lease before, Lease after, long now) {}

    default Optional<Trials> trials() {
        return Optional.empty();
    }

    /** Work from before this scheduler began. */
    default void recall(String user, double vmSeconds, long time) {}

    /** A rank that orders by a time, and then by arrival. */
    static long at(double seconds, Lease lease) {
        int arrivalBits = 26;
        return ((long) Math.min(seconds, Math.scalb(1.0, 62 - arrivalBits)) << arrivalBits)
                + (lease.arrival() & ((1L << arrivalBits) - 1));
    }
}
