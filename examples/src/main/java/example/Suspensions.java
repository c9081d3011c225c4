package example;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import java.util.HashMap;
import java.util.Map;

/** Counts suspensions over time, for each lease, and for the run. */
public final class Suspensions implements Probe {
    private final Ledger ledger;
    private final Counter counter;
    private final int column;
    private final Map<Integer, Integer> byLease = new HashMap<>();

    public Suspensions(Books books) {
        ledger = books.ledger();
        counter = books.counter("Suspensions", false);
        column = ledger.column("Suspensions");
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (after.stage() == Stage.SUSPENDING && before.stage() != Stage.SUSPENDING) {
            counter.add(1, now);
            byLease.merge(after.id(), 1, Integer::sum);
        }
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        ledger.leaseFigure(lease.id(), column, byLease.getOrDefault(lease.id(), 0));
        byLease.remove(lease.id());
    }

    @Override
    public void runEnded(long now) {
        ledger.runFigure("Total suspensions", counter.value());
    }
}
