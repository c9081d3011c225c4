package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Delays;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Timing;

/** How long deadline leases took from their requested start. */
final class DeadlineProbe implements Probe {
    private final Ledger ledger;
    private final int slowdown;

    DeadlineProbe(Books books) {
        ledger = books.ledger();
        slowdown = ledger.column("Slowdown");
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        if (lease.type() == LeaseType.DEADLINE
                && lease.state() == LeaseState.DONE
                && lease.progress().hasRun()) {
            Timing timing = lease.request().timing();
            ledger.leaseFigure(lease.id(), slowdown, Delays.slowdown(lease, timing.start(), timing.duration()));
        }
    }
}
