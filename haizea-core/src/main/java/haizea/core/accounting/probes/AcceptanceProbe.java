package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;

/** Counts the accepted and the rejected leases of one type. */
final class AcceptanceProbe implements Probe {
    private final Ledger ledger;
    private final LeaseType type;
    private final Counter accepted;
    private final Counter rejected;

    AcceptanceProbe(Books books, LeaseType type) {
        this.ledger = books.ledger();
        this.type = type;
        accepted = books.counter("Accepted " + type.label(), false);
        rejected = books.counter("Rejected " + type.label(), false);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (before.stage() == Stage.SUBMITTED && after.type() == type) {
            (after.stage() == Stage.FINISHED ? rejected : accepted).add(1, now);
        }
    }

    @Override
    public void runEnded(long now) {
        ledger.runFigure("Total accepted " + type.label(), accepted.value());
        ledger.runFigure("Total rejected " + type.label(), rejected.value());
    }
}
