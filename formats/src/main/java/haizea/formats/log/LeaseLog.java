package haizea.formats.log;

import haizea.core.accounting.Probe;
import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.formats.text.Times;
import haizea.formats.text.Words;
import haizea.slottable.Placement;
import java.util.Locale;
import java.util.StringJoiner;

/** Logs what happens to leases. Scripts search for these lines, so Haizea's wording is kept where it has one. */
public final class LeaseLog implements Probe {
    private static final String LEASES = "LSCHED";
    private static final String VMS = "VMSCHED";
    private static final String IMAGES = "DEPLOY";
    private static final int MOST_HOSTS_LISTED = 256;

    private final Log log;

    public LeaseLog(Log log) {
        this.log = log;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (!log.shows(LogLevel.INFO)) {
            return;
        }
        if (before.stage() == Stage.SUBMITTED) {
            logRequest(after, now);
        }
        if (before.stage() != after.stage()) {
            logStageLeft(before, after, now);
            logStageEntered(before, after, now);
        } else if (after.stage().occupiesHosts()
                && after.slot().end() != before.slot().end()) {
            info(
                    now,
                    LEASES,
                    "Lease " + after.id() + (after.slot().end() < before.slot().end() ? " is preempted, and" : "")
                            + " will now leave its hosts at "
                            + log.date(after.slot().end()) + ".");
        }
        logDelivery(before, after, now);
        LiveMove move = after.move();
        if (move != null && before.move() == null) {
            info(
                    now,
                    VMS,
                    "Migrating VM " + (move.vm() + 1) + " of lease " + after.id() + " live to node "
                            + (move.host() + 1));
        }
        if (log.shows(LogLevel.DEBUG)) {
            logDetail(before, after, now);
        }
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        info(now, "RPOOL", "Node " + (host + 1) + (isUp ? " is back." : " has failed."));
    }

    private void logRequest(Lease lease, long now) {
        LeaseRequest request = lease.request();
        info(
                now,
                LEASES,
                "Lease #" + lease.id() + " has been requested: " + lease.type().label() + ", " + request.nodes()
                        + ", for " + Times.formatSpan(request.timing().duration()) + ".");
    }

    private void logDelivery(Lease before, Lease after, long now) {
        Delivery was = before.delivery();
        Delivery is = after.delivery();
        if (Delivery.arrives(before, after)) {
            info(now, IMAGES, "Completed image transfer for lease " + after.id());
        } else if (is != null && is.status() == Delivery.Status.SENDING && !is.equals(was)) {
            info(now, IMAGES, "Starting image transfer for lease " + after.id());
        }
    }

    private void logStageLeft(Lease before, Lease after, long now) {
        if (before.stage() == Stage.RUNNING) {
            info(now, VMS, "Stopped VMs for lease " + before.id() + " on nodes " + hosts(before));
        } else if (before.stage() == Stage.SUSPENDING && after.stage() != Stage.STOPPING) {
            info(now, VMS, "Lease " + before.id() + " suspended.");
        } else if (before.stage() == Stage.RESUMING && after.stage() != Stage.STOPPING) {
            info(now, VMS, "Resumed lease " + before.id());
        } else if (before.plan().isEmpty() && !after.plan().isEmpty()) {
            info(now, LEASES, "Lease #" + after.id() + " has been scheduled.");
        }
    }

    private void logStageEntered(Lease before, Lease lease, long now) {
        int id = lease.id();
        switch (lease.stage()) {
            case QUEUED ->
                info(
                        now,
                        LEASES,
                        before.stage() == Stage.SUBMITTED
                                ? "Queued best-effort lease request #" + id + "."
                                : "Lease #" + id + " is back in the queue.");
            case MIGRATING -> info(now, VMS, "Migrating lease " + id + " to nodes " + hosts(lease));
            case RESUMING -> info(now, VMS, "Resuming lease " + id + "...");
            case RUNNING -> info(now, VMS, "Started VMs for lease " + id + " on nodes " + hosts(lease));
            case SUSPENDING -> info(now, VMS, "Suspending lease " + id + "...");
            case STOPPING -> {
                if (lease.slot().ending() == Slot.Ending.RESTART) {
                    info(now, VMS, "Lease " + id + " loses its run, and will start over.");
                }
            }
            case FINISHED -> logOutcome(lease, now);
            default -> {}
        }
    }

    private void logOutcome(Lease lease, long now) {
        int id = lease.id();
        String reason = lease.explanation(log::date);
        info(
                now,
                LEASES,
                switch (lease.state()) {
                    case REJECTED, REJECTED_BY_USER -> "Lease request #" + id + " cannot be scheduled: " + reason;
                    case CANCELLED -> "Lease #" + id + " has been cancelled.";
                    case FAIL -> "Lease #" + id + " has failed: " + reason;
                    default -> "Lease #" + id + " is done.";
                });
    }

    private void logDetail(Lease before, Lease after, long now) {
        if (before.state() != after.state()) {
            log.write(
                    LogLevel.DEBUG,
                    now,
                    LEASES,
                    "Lease #" + after.id() + ": " + before.state().label() + " -> "
                            + after.state().label());
        }
        if (!before.plan().equals(after.plan())) {
            for (Slot slot : after.plan()) {
                log.write(
                        LogLevel.DEBUG,
                        now,
                        "SLOT",
                        "Lease #" + after.id() + " holds nodes " + hosts(slot.placement()) + " from "
                                + log.date(slot.start()) + " to " + log.date(slot.end()));
                log.write(
                        LogLevel.VDEBUG,
                        now,
                        "SLOT",
                        "Lease #" + after.id() + ": migrate " + (slot.start() - slot.migrationStart())
                                + " s, resume " + (slot.runStart() - slot.start()) + " s, run " + slot.runSeconds()
                                + " s, "
                                + slot.ending().name().toLowerCase(Locale.ROOT) + " " + (slot.end() - slot.runEnd())
                                + " s");
            }
        }
    }

    private void info(long now, String source, String message) {
        log.write(LogLevel.INFO, now, source, message);
    }

    private static String hosts(Lease lease) {
        return hosts(lease.slot().placement());
    }

    /** Each VM's host, as Haizea lists them; for a large lease, ranges. */
    private static String hosts(Placement placement) {
        if (placement.vms() > MOST_HOSTS_LISTED) {
            return "[" + Words.hostRanges(placement, ", ") + "]";
        }
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int host : placement.hostOfEachVm()) {
            text.add(Integer.toString(host + 1));
        }
        return text.toString();
    }
}
