package haizea.core.scheduling.besteffort;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.limits.LimitWaiters;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.core.scheduling.state.WaitQueue;
import haizea.slottable.SlotTable;
import org.jspecify.annotations.Nullable;

/** Gives best-effort leases their slots. The backfilling modes are one procedure with a number of reservations. */
final class QueuePlanner {
    private final SlotTable table;
    private final LeaseBook book;
    private final WaitQueue queue;
    private final SlotPlanner planner;
    private final Quotas quotas;
    private final LimitWaiters waiters;
    private final @Nullable RankedReservations ranked;
    private final int mostReservations;
    private final Backfiller backfiller;

    QueuePlanner(
            SiteModel model, LeaseBook book, Quotas quotas, LimitWaiters waiters, @Nullable RankedReservations ranked) {
        table = model.table();
        planner = model.planner();
        queue = book.queue();
        this.book = book;
        this.quotas = quotas;
        this.waiters = waiters;
        this.ranked = ranked;
        mostReservations = Math.min(
                model.settings().futureReservations(), ranked == null ? Integer.MAX_VALUE : RankedReservations.MOST);
        backfiller = new Backfiller(table, queue.shapeQueues(), queue::rank, this::startNow);
        table.onRelease(queue.suspended());
    }

    /** Plans from the head of the queue while reservations are left, then starts whatever else fits now. */
    void planQueue() {
        waiters.review();
        do {
            boolean planned = true;
            // Without backfilling, a lease that waits for its image must not be overtaken either.
            while (planned && !queue.isEmpty() && (mostReservations > 0 || book.plannedBestEffort() == 0)) {
                planned = planHead(queue.first());
            }
            if (mostReservations > 0 && !queue.isEmpty()) {
                backfiller.tryAfter(queue.rank(queue.first()), queue.suspended().readyAt(table.now()));
            }
        } while (waiters.review());
    }

    private boolean planHead(Lease head) {
        if (waiters.parkIfOverLimit(head)) {
            return true;
        }
        if (ranked != null) {
            ranked.makeWayFor(head);
        }
        // Without backfilling nobody can take its turn, so the head may look ahead and have its image sent meanwhile.
        boolean mayReserve = mostReservations == 0
                ? planner.linkSecondsAtMost(head) > 0
                : book.futureReservations() < mostReservations;
        boolean planned = plan(head, mayReserve ? NEVER : table.now());
        if (!planned && mayReserve) {
            // The hosts as they stand will never hold it.
            waiters.giveUpTurn(head);
        }
        return planned;
    }

    private boolean startNow(Lease lease) {
        boolean started = waiters.parkIfOverLimit(lease) || plan(lease, table.now());
        if (!started && lease.isSuspended()) {
            queue.suspended().block(queue.rank(lease), planner.obstacleAtHome(lease));
        }
        return started;
    }

    /** Tells whether the lease is out of the way: planned, or parked because its limits have no room when hosts do. */
    private boolean plan(Lease lease, long latest) {
        Slot refused = null;
        Slot slot = planner.earliest(lease, table.now(), latest, true);
        while (slot != null) {
            if (commit(lease, slot)) {
                return true;
            }
            refused = slot;
            slot = latest == NEVER
                    ? planner.earliest(
                            lease, quotas.earliest(lease, slot.start() + 1, slot.end() - slot.start()), NEVER, true)
                    : null;
        }
        return refused != null && waiters.parkIfOverLimit(lease, refused.held());
    }

    private boolean commit(Lease lease, Slot slot) {
        try (Draft draft = book.draft()) {
            draft.replace(lease, Lifecycle.begunIfDue(planner.planned(lease, slot), table.now()));
            return book.tryToCommit(draft) == null;
        }
    }
}
