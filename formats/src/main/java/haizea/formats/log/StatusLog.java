package haizea.formats.log;

import haizea.core.accounting.RunTotals;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.scheduling.Scheduler;
import java.util.List;

/** Writes Haizea's status summary. */
public final class StatusLog {
    private StatusLog() {}

    public static void write(Log log, Scheduler scheduler, RunTotals totals) {
        for (String line : List.of(
                "--- Haizea status summary ---",
                "Number of leases (not including completed): " + scheduler.unfinishedCount(),
                "Completed leases: " + totals.count(LeaseState.DONE),
                "Completed best-effort leases: " + totals.count(LeaseType.BEST_EFFORT, LeaseState.DONE),
                "Queue size: " + scheduler.queueLength(),
                "Rejected leases: " + totals.count(LeaseState.REJECTED),
                "---- End summary ----")) {
            log.write(LogLevel.STATUS, scheduler.now(), "RM", line);
        }
    }
}
