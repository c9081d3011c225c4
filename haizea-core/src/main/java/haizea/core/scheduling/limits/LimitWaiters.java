package haizea.core.scheduling.limits;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Stage;
import haizea.core.reason.Reason;
import haizea.core.scheduling.state.LeaseBook;
import haizea.core.scheduling.state.WaitQueue;
import haizea.slottable.Interval;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Parks the queued leases for which a limit has no room, so that they hold no other user up. Each joins the waiters of
 * that account, and stays among them until it has a slot. Later leases may use the account only if that does not delay
 * its first waiter.
 */
public final class LimitWaiters implements LeaseListener {
    private final Quotas quotas;
    private final LeaseBook book;
    private final WaitQueue queue;
    private final Map<Integer, Long> rankOfWaiter = new HashMap<>();
    private final Map<Integer, Lease> newlyQueued = new HashMap<>();
    private final Set<AccountLedger> mayHaveRoom = new HashSet<>();

    public LimitWaiters(Quotas quotas, LeaseBook book) {
        this.quotas = quotas;
        this.book = book;
        queue = book.queue();
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        List<AccountLedger> accounts = quotas.accountsOf(after);
        if (accounts.isEmpty()) {
            return;
        }
        quotas.committed(after);
        newlyQueued.remove(after.id());
        giveUpTurn(after);
        if (after.stage() == Stage.QUEUED) {
            newlyQueued.put(after.id(), after);
        }
        Interval had = Quotas.booking(before);
        if (had != null
                && (!had.equals(Quotas.booking(after)) || !before.request().equals(after.request()))) {
            mayHaveRoom.addAll(accounts);
        }
    }

    /** The limits give other answers from now on. */
    public void limitsChanged() {
        quotas.recount(book.leases());
        rankOfWaiter.clear();
        mayHaveRoom.clear();
        queue.inOrder().forEach(lease -> newlyQueued.put(lease.id(), lease));
    }

    /** Parks or releases each lease for which something has changed. Tells whether any was released. */
    public boolean review() {
        if (newlyQueued.isEmpty() && mayHaveRoom.isEmpty()) {
            return false;
        }
        SortedMap<Long, Lease> due = new TreeMap<>();
        for (AccountLedger ledger : mayHaveRoom) {
            ledger.waiters.forEach((rank, lease) -> {
                if (ledger.hasRoom(lease.request().nodes(), quotas.ifStartedNow(lease))) {
                    due.put(rank, lease);
                }
            });
        }
        newlyQueued.values().forEach(lease -> due.put(queue.rank(lease), lease));
        mayHaveRoom.clear();
        newlyQueued.clear();
        boolean anyReleased = false;
        for (Lease lease : due.values()) {
            anyReleased |= !parkIfOverLimit(lease) && queue.unpark(lease);
        }
        return anyReleased;
    }

    /** Parks a queued lease if the limits would not let it start now, and tells whether it did. */
    public boolean parkIfOverLimit(Lease lease) {
        return !quotas.bindingAccountsOf(lease).isEmpty() && parkIfOverLimit(lease, quotas.ifStartedNow(lease));
    }

    public boolean parkIfOverLimit(Lease lease, Interval window) {
        long rank = queue.rank(lease);
        Reason excess = quotas.excess(lease, window, true, full -> full.waiters.put(rank, lease));
        if (excess != null) {
            rankOfWaiter.put(lease.id(), rank);
            queue.park(lease, excess);
        }
        return excess != null;
    }

    /** For a lease that has its slot, or could not use its turn. */
    public void giveUpTurn(Lease lease) {
        Long rank = rankOfWaiter.remove(lease.id());
        if (rank != null) {
            for (AccountLedger ledger : quotas.accountsOf(lease)) {
                if (ledger.waiters.remove(rank) != null && ledger.waiters.lowerKey(rank) == null) {
                    mayHaveRoom.add(ledger);
                }
            }
        }
    }
}
