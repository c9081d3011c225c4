package haizea.core.scheduling.besteffort;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.reason.Reason;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.LeaseBook;
import haizea.core.scheduling.state.WaitQueue;
import haizea.slottable.SlotTable;

/** Gives best-effort leases their slots. The backfilling modes are one procedure with a number of reservations. */
public final class QueuePlanner {
    private final SlotTable table;
    private final LeaseBook book;
    private final WaitQueue queue;
    private final SlotPlanner planner;
    private final Quotas quotas;
    private final int mostReservations;
    private final Backfiller backfiller;

    public QueuePlanner(
            SlotTable table,
            LeaseBook book,
            WaitQueue queue,
            SlotPlanner planner,
            Quotas quotas,
            int mostReservations) {
        this.table = table;
        this.book = book;
        this.queue = queue;
        this.planner = planner;
        this.quotas = quotas;
        this.mostReservations = mostReservations;
        backfiller = new Backfiller(table, queue.shapeQueues(), queue::rank, this::startNow);
        table.onRelease(queue.suspended());
    }

    /** Plans from the head of the queue while reservations are left, then starts whatever else fits now. */
    public void planQueue() {
        if (quotas.takeEasing()) {
            queue.unparkAll();
        }
        boolean planned = true;
        // Without backfilling, a lease that waits for its image must not be overtaken either.
        while (planned && !queue.isEmpty() && (mostReservations > 0 || book.plannedBestEffort() == 0)) {
            // Without backfilling nobody can take its turn, so the head may look ahead and have its image sent
            // meanwhile.
            boolean mayReserve = mostReservations == 0
                    ? planner.linkSecondsAtMost(queue.first()) > 0
                    : book.futureReservations() < mostReservations;
            planned = plan(queue.first(), mayReserve ? NEVER : table.now());
        }
        if (mostReservations > 0 && !queue.isEmpty()) {
            backfiller.tryAfter(queue.rank(queue.first()), queue.suspended().awakeAt(table.now()));
        }
    }

    private boolean startNow(Lease lease) {
        boolean started = plan(lease, table.now());
        if (!started && lease.isSuspended()) {
            queue.suspended().sleep(queue.rank(lease), planner.obstacleAtHome(lease));
        }
        return started;
    }

    /** Tells whether the lease is out of the way: planned, or parked because its user has all that they may. */
    private boolean plan(Lease lease, long latest) {
        Reason overLimit = quotas.crowdingAt(lease, table.now());
        if (overLimit == null) {
            Slot slot = planner.earliest(lease, table.now(), latest, true);
            if (slot == null) {
                return false;
            }
            Lease planned = planner.planned(lease, slot);
            overLimit = quotas.exceededLimit(planned);
            if (overLimit == null) {
                book.commit(lease, Lifecycle.begunIfDue(planned, table.now()));
                return true;
            }
        }
        queue.park(lease, overLimit);
        return true;
    }
}
