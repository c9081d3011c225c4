package haizea.core.accounting.probes;

import static haizea.slottable.Interval.NEVER;

import haizea.core.accounting.Books;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Timing;
import java.util.Map;
import java.util.Set;

/** Records what each lease asked for and got, with its extras. */
final class LeaseExtrasProbe implements Probe {
    /** An extra with one of these names would otherwise overwrite a measured figure. */
    private static final Set<String> TAKEN = Set.of(
            "lease_id",
            "State",
            "Number of nodes",
            "Requested duration",
            "Actual duration",
            "Start",
            "Deadline",
            "Waiting time",
            "Slowdown",
            "Price");

    private final Books books;
    private final Ledger ledger;
    private final int state;
    private final int nodes;
    private final int requested;
    private final int actual;
    private final int start;
    private final int deadline;

    LeaseExtrasProbe(Books books) {
        this.books = books;
        ledger = books.ledger();
        state = ledger.column("State");
        nodes = ledger.column("Number of nodes");
        requested = ledger.column("Requested duration");
        actual = ledger.column("Actual duration");
        start = ledger.column("Start");
        deadline = ledger.column("Deadline");
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        int id = lease.id();
        Timing timing = lease.request().timing();
        ledger.leaseText(id, state, lease.state().label());
        ledger.leaseFigure(id, nodes, lease.request().nodes().count());
        ledger.leaseFigure(id, requested, (double) timing.duration());
        ledger.leaseFigure(id, actual, (double) lease.progress().ranSeconds());
        if (lease.type() != LeaseType.BEST_EFFORT) {
            ledger.leaseFigure(id, start, (double) books.sinceStart(timing.start()));
        }
        if (timing.deadline() != NEVER) {
            ledger.leaseFigure(id, deadline, (double) books.sinceStart(timing.deadline()));
        }
        for (Map.Entry<String, String> extra : lease.request().extras().entrySet()) {
            String name = TAKEN.contains(extra.getKey()) ? extra.getKey() + " (extra)" : extra.getKey();
            ledger.leaseText(id, ledger.column(name), extra.getValue());
        }
    }
}
