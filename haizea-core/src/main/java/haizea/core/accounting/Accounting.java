package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Progress;
import haizea.core.lease.Site;
import haizea.core.scheduling.SchedulerSettings;
import java.util.ArrayList;
import java.util.List;

/** Runs the chosen probes, and gives the ledger a row for every lease. */
public final class Accounting implements Probe {
    private final Books books;
    private final RunTotals totals;
    private final List<Probe> probes = new ArrayList<>();

    public Accounting(Ledger ledger, List<ProbeKind> kinds, Site site, SchedulerSettings settings, long origin) {
        books = new Books(ledger, origin);
        totals = new RunTotals(site, origin);
        probes.add(totals);
        for (ProbeKind kind : kinds) {
            probes.add(kind.create(books, site, settings));
        }
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        for (Probe probe : probes) {
            probe.leaseChanged(before, after, now);
        }
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        for (Probe probe : probes) {
            probe.leaseClosed(lease, now);
        }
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
        for (Probe probe : probes) {
            probe.runEnded(now);
        }
        books.close(now);
        books.ledger().runFigure("Mean waiting time", totals.meanWaitSeconds());
        books.ledger().runFigure("Mean slowdown", totals.meanSlowdown());
        books.ledger().runFigure("Mean CPU utilization", totals.meanCpuUtilization());
    }

    @Override
    public void loadReported(int lease, double[] percent, long now) {
        for (Probe probe : probes) {
            probe.loadReported(lease, percent, now);
        }
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        for (Probe probe : probes) {
            probe.hostChanged(host, isUp, now);
        }
    }
}
