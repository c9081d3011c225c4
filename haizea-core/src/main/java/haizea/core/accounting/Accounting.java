package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Progress;
import haizea.core.lease.Site;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.util.List;
import java.util.stream.Stream;

/** Runs the chosen probes, and gives the ledger a row for every lease. */
public final class Accounting extends ProbeGroup {
    private final Books books;
    private final RunTotals totals;

    public Accounting(
            Ledger ledger, List<? extends ProbeMaker> kinds, Site site, SchedulerSettings settings, long origin) {
        this(new Books(ledger, origin), new RunTotals(site, origin), kinds, site, settings);
    }

    private Accounting(
            Books books, RunTotals totals, List<? extends ProbeMaker> kinds, Site site, SchedulerSettings settings) {
        super(Stream.concat(Stream.of(totals), kinds.stream().map(kind -> kind.create(books, site, settings)))
                .toList());
        this.books = books;
        this.totals = totals;
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        super.leaseClosed(lease, now);
        LeaseRequest request = lease.request();
        Progress progress = lease.progress();

        books.ledger()
                .lease(new LeaseRow(
                        lease.id(),
                        lease.type().label(),
                        lease.state().label(),
                        books.sinceStart(request.timing().submit()),
                        progress.hasRun() ? books.sinceStart(progress.firstStart()) : 0,
                        progress.hasRun() ? books.sinceStart(progress.lastEnd()) : 0,
                        progress.ranSeconds(),
                        request.nodes().count(),
                        request.user(),
                        lease.explanation(time -> books.sinceStart(time) + " s")));
    }

    @Override
    public void runEnded(long now) {
        super.runEnded(now);
        books.close(now);
        books.ledger().runFigure("Mean waiting time", totals.meanWaitSeconds());
        books.ledger().runFigure("Mean slowdown", totals.meanSlowdown());
        books.ledger().runFigure("Mean CPU utilization", totals.meanCpuUtilization());
    }
}
