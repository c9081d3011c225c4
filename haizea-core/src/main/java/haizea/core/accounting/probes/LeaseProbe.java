package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;

/** Counts leases of every type. */
final class LeaseProbe implements Probe {
    private final Ledger ledger;
    private final Counter requested;
    private final Counter completed;
    private final Counter rejected;
    private final Counter rejectedByUser;

    LeaseProbe(Books books) {
        ledger = books.ledger();
        requested = books.counter("Requested leases", false);
        completed = books.counter("Completed leases", false);
        rejected = books.counter("Rejected leases", false);
        rejectedByUser = books.counter("Rejected leases (by user)", false);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (before.stage() == Stage.SUBMITTED) {
            requested.add(1, now);
        }
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        switch (lease.state()) {
            case DONE -> completed.add(1, now);
            case REJECTED -> rejected.add(1, now);
            case REJECTED_BY_USER -> rejectedByUser.add(1, now);
            default -> {}
        }
    }

    @Override
    public void runEnded(long now) {
        ledger.runFigure("Total requested leases", requested.value());
        ledger.runFigure("Total completed leases", completed.value());
        ledger.runFigure("Total rejected leases", rejected.value());
        ledger.runFigure("Total rejected leases (by user)", rejectedByUser.value());
    }
}
