package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Delays;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;

/** Follows the queue, and how long its leases took. */
final class BestEffortProbe implements Probe {

    private final Books books;
    private final Counter completed;
    private final Counter queueSize;
    private final int waitColumn;
    private final int slowdownColumn;
    private long lastEnd;

    BestEffortProbe(Books books) {
        this.books = books;
        completed = books.counter("Best-effort completed", false);
        queueSize = books.counter("Queue size", true);
        waitColumn = books.ledger().column("Waiting time");
        slowdownColumn = books.ledger().column("Slowdown");
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if ((before.stage() == Stage.QUEUED) != (after.stage() == Stage.QUEUED)) {
            queueSize.add(after.stage() == Stage.QUEUED ? 1 : -1, now);
        }
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        if (Delays.counts(lease)) {
            completed.add(1, now);
            lastEnd = Math.max(lastEnd, books.sinceStart(lease.progress().lastEnd()));
            books.ledger().leaseFigure(lease.id(), waitColumn, (double) Delays.waitSeconds(lease));
            books.ledger().leaseFigure(lease.id(), slowdownColumn, Delays.slowdown(lease));
        }
    }

    @Override
    public void runEnded(long now) {
        books.ledger().runFigure("Total best-effort completed", completed.value());
        books.ledger().runFigure("all-best-effort", (double) lastEnd);
    }
}
