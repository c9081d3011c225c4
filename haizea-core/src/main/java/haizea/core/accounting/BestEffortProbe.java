package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;

/** Follows the queue, and how long its leases took. */
final class BestEffortProbe implements Probe {
    private static final long SHORTEST_COUNTED_SECONDS = 10;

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

    static boolean counts(Lease lease) {
        return lease.type() == LeaseType.BEST_EFFORT
                && lease.state() == LeaseState.DONE
                && lease.progress().hasRun();
    }

    static long waitSeconds(Lease lease) {
        return lease.progress().firstStart() - lease.request().timing().submit();
    }

    static double slowdown(Lease lease) {
        return slowdown(
                lease, lease.request().timing().submit(), lease.progress().ranSeconds());
    }

    static double slowdown(Lease lease, long since, long idealSeconds) {
        return slowdown(lease.progress().lastEnd() - since, idealSeconds);
    }

    static double slowdown(long takenSeconds, long idealSeconds) {
        return (double) takenSeconds / (double) Math.max(idealSeconds, SHORTEST_COUNTED_SECONDS);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if ((before.stage() == Stage.QUEUED) != (after.stage() == Stage.QUEUED)) {
            queueSize.add(after.stage() == Stage.QUEUED ? 1 : -1, now);
        }
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        if (counts(lease)) {
            completed.add(1, now);
            lastEnd = Math.max(lastEnd, books.sinceStart(lease.progress().lastEnd()));
            books.ledger().leaseFigure(lease.id(), waitColumn, (double) waitSeconds(lease));
            books.ledger().leaseFigure(lease.id(), slowdownColumn, slowdown(lease));
        }
    }

    @Override
    public void runEnded(long now) {
        books.ledger().runFigure("Total best-effort completed", completed.value());
        books.ledger().runFigure("all-best-effort", (double) lastEnd);
    }
}
