package haizea.formats.xml;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.formats.text.Times;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Makes the {@code <lease>} that a server sends about a lease, with times in the server's zone. */
public final class LeaseReport {
    private final ZoneId zone;

    public LeaseReport(ZoneId zone) {
        this.zone = zone;
    }

    public LeaseXml of(Lease lease) {
        LeaseRequest request = lease.request();
        LeaseXml xml = XmlParts.lease(request, this::local);
        xml.preemptible = request.preemptible() ? "True" : "False";
        xml.state = Integer.toString(lease.state().number());
        xml.submitTime = local(request.timing().submit());
        xml.owner = request.user().isEmpty() ? null : request.user();
        xml.decision = decision(lease);
        return xml;
    }

    /** Of its current or next run, or of a finished lease's first; never if it has none. */
    public static long start(Lease lease) {
        if (!lease.plan().isEmpty()) {
            return lease.slot().runStart();
        }
        return hasRunAndFinished(lease) ? lease.progress().firstStart() : NEVER;
    }

    /** Of its last run, planned or past; never if it has none. */
    public static long end(Lease lease) {
        if (!lease.plan().isEmpty()) {
            return lease.plan().get(lease.plan().size() - 1).runEnd();
        }
        return hasRunAndFinished(lease) ? lease.progress().lastEnd() : NEVER;
    }

    private static boolean hasRunAndFinished(Lease lease) {
        return lease.stage() == Stage.FINISHED && lease.progress().hasRun();
    }

    private @Nullable DecisionXml decision(Lease lease) {
        DecisionXml decision = new DecisionXml();
        if (start(lease) != NEVER) {
            decision.start = withOffset(start(lease));
            decision.end = withOffset(end(lease));
        }
        if (!lease.plan().isEmpty()) {
            decision.hosts = Words.hostRanges(lease.slot().placement(), ",");
        }
        Outcome outcome = lease.outcome();
        if (outcome != null && !outcome.reason().isEmpty()) {
            decision.reason = lease.explanation(this::withOffset);
            decision.reasonCode = outcome.code().id();
        }
        if (!lease.price().isFree()) {
            decision.price = lease.price().total().toPlainString();
        }
        return decision.start == null && decision.reason == null && decision.price == null ? null : decision;
    }

    private String local(long instant) {
        LocalDateTime local = WallClockTimes.local(instant, zone);
        boolean comesTwice = zone.getRules().getValidOffsets(local).size() > 1;
        return Times.format(local) + ".00"
                + (comesTwice ? zone.getRules().getOffset(Instant.ofEpochSecond(instant)) : "");
    }

    private String withOffset(long instant) {
        return WallClockTimes.withOffset(instant, zone);
    }
}
