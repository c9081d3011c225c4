package haizea.server.engine;

import static haizea.slottable.Interval.NEVER;

import haizea.core.accounting.Observers;
import haizea.core.accounting.Probe;
import haizea.core.accounting.RunTotals;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Site;
import haizea.core.scheduling.Scheduler;
import haizea.formats.log.LeaseLog;
import haizea.formats.log.Log;
import haizea.formats.log.LogLevel;
import haizea.formats.log.StatusLog;
import haizea.formats.text.ExplainedException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The server's log and accounting. Trouble with either never reaches a lease. */
public final class Reporting implements LeaseListener {
    private final Log log;
    private final RunTotals totals;
    private final Observers always;
    private final long statusSeconds;
    private @Nullable Observers accounting;
    private Runnable saveAccounting = () -> {};
    private long latest;
    private long nextStatus;

    /** With {@code statusSeconds} 0, a status summary is logged only at the end. */
    public Reporting(Log log, Site site, long now, long statusSeconds) {
        this.log = log;
        this.statusSeconds = statusSeconds;
        totals = new RunTotals(site, now);
        always = new Observers(List.of(totals, new LeaseLog(log)));
        latest = now;
        nextStatus = statusSeconds == 0 ? NEVER : now + statusSeconds;
    }

    /** Adds probes, whose results are saved when the server stops. */
    public void account(Probe probes, Runnable save) {
        accounting = new Observers(List.of(probes));
        saveAccounting = save;
    }

    void siteChanged(Site site, Collection<Lease> leases, long now) {
        guarded(() -> always.siteChanged(site, leases, now));
        account(observers -> observers.siteChanged(site, leases, Math.max(latest, now)));
    }

    /** For the accounts, leases from before the start arrive now. */
    void recovered(Collection<Lease> leases, long now) {
        for (Lease lease : leases) {
            account(observers -> observers.leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease, now));
        }
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        latest = Math.max(latest, now);
        guarded(() -> always.leaseChanged(before, after, now));
        account(observers -> observers.leaseChanged(before, after, latest));
    }

    @Override
    public void loadReported(int lease, double[] percent, long now) {
        account(observers -> observers.loadReported(lease, percent, Math.max(latest, now)));
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        guarded(() -> always.hostChanged(host, isUp, now));
        account(observers -> observers.hostChanged(host, isUp, Math.max(latest, now)));
        log.flush();
    }

    void timePassed(Scheduler scheduler) {
        if (scheduler.now() >= nextStatus) {
            guarded(() -> StatusLog.write(log, scheduler, totals));
            log.flush();
            nextStatus = scheduler.now() + statusSeconds;
        }
    }

    /** Logged at every level. Any thread may call this. */
    public void problem(long now, String text) {
        log.write(LogLevel.STATUS, now, "RM", text);
        log.flush();
    }

    /** What real hosts did. Any thread may call this. */
    public void enacted(LogLevel level, long now, String text) {
        log.write(level, now, "ENACT", text);
        log.flush();
    }

    public void defect(long now, Throwable defect) {
        StringWriter trace = new StringWriter();
        defect.printStackTrace(new PrintWriter(trace));
        trace.toString().lines().forEach(line -> problem(now, line));
    }

    void flush() {
        log.flush();
    }

    void close(Scheduler scheduler) {
        account(observers -> {
            observers.endRun(scheduler.unfinished(), Math.max(latest, scheduler.now()));
            saveAccounting.run();
        });
        guarded(() -> StatusLog.write(log, scheduler, totals));
        log.flush();
    }

    private void guarded(Runnable logging) {
        try {
            logging.run();
        } catch (RuntimeException e) {
            defect(latest, e);
        }
    }

    private void account(Consumer<Observers> step) {
        try {
            if (accounting != null) {
                step.accept(accounting);
            }
        } catch (RuntimeException e) {
            accounting = null;
            problem(latest, "Accounting has stopped: " + (e instanceof ExplainedException ? e.getMessage() : e));
        }
    }
}
