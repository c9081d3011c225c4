package haizea.core.scheduling.besteffort;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.SlotTable;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Keeps best-effort reservations in the queue's order: one that a newcomer outranks is given up and made again. With
 * conservative backfilling, each lease would otherwise be served as it came, whatever its user's share.
 */
final class RankedReservations implements LeaseListener {
    /** Bounds the leases that one newcomer can cause to be planned again. */
    static final int MOST = 64;

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final NavigableMap<Long, Lease> reserved = new TreeMap<>();

    RankedReservations(SiteModel model, LeaseBook book) {
        table = model.table();
        planner = model.planner();
        this.book = book;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (LeaseBook.holdsFutureReservation(before)) {
            reserved.remove(book.queue().rank(before));
        }
        if (LeaseBook.holdsFutureReservation(after)) {
            reserved.put(book.queue().rank(after), after);
        }
    }

    /** Queues again the leases that the head of the queue outranks, unless it can run to its end from now anyway. */
    void makeWayFor(Lease head) {
        Collection<Lease> outranked =
                reserved.tailMap(book.queue().rank(head), false).values();
        if (!outranked.isEmpty() && planner.earliest(head, table.now(), table.now(), false) == null) {
            List.copyOf(outranked).forEach(lease -> book.commit(lease, lease.queued()));
        }
    }
}
