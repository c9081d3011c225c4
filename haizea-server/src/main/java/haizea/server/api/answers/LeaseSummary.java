package haizea.server.api.answers;

import static haizea.slottable.Interval.NEVER;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import haizea.formats.request.Extras;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import haizea.formats.xml.LeaseReport;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What every answer says of a lease. What is not known is null. */
public record LeaseSummary(
        @JsonPropertyDescription("Null in a dry run.") @Nullable
        Integer id,

        @JsonPropertyDescription("Best-effort, AR, Immediate or Deadline.")
        String type,

        @JsonPropertyDescription("One of Haizea's states, such as Queued, Active or Done.")
        String state,

        @Nullable String user,
        int vms,
        boolean preemptible,

        @JsonPropertyDescription("The duration that it asked for.")
        long seconds,

        @JsonPropertyDescription("Of its current or next run; once it has finished, of its first.") @Nullable
        Timestamp start,

        @JsonPropertyDescription("Of its last run.") @Nullable
        Timestamp end,

        @JsonPropertyDescription("How sure a start that lies ahead is.") @Nullable
        Certainty startIs,

        @JsonPropertyDescription("Such as 1-4,7.") @Nullable String hosts,

        @JsonPropertyDescription("Why it was rejected or failed, for people.") @Nullable
        String reason,

        @Nullable ReasonCode reasonCode,
        BigDecimal price,
        @Nullable String name,
        @Nullable Integer series,
        @Nullable Timestamp requestedStart,
        Timestamp submitted,
        @Nullable Timestamp deadline,
        @Nullable String image,
        List<NodeSet> nodeSets,

        @JsonPropertyDescription("The admin who exempted it from the limits; empty on a server without tokens.")
        @Nullable
        String overriddenBy) {
    public enum Certainty {
        PROMISE,
        ESTIMATE
    }

    public record NodeSet(
            int vms,

            @JsonPropertyDescription("For each VM. CPU is in percent of a core, and Memory in MB.")
            Map<String, Long> resources) {}

    public static LeaseSummary of(Lease lease, ZoneId zone) {
        return of(lease, NEVER, true, zone);
    }

    /** The estimate is the start of a queued lease, or never. */
    static LeaseSummary of(Lease lease, long estimate, boolean exists, ZoneId zone) {
        LeaseRequest request = lease.request();
        Timing timing = request.timing();
        boolean asksForAStart = lease.type() == LeaseType.ADVANCE_RESERVATION || lease.type() == LeaseType.DEADLINE;
        Optional<Outcome> explained = Optional.ofNullable(lease.outcome())
                .filter(outcome -> !outcome.reason().isEmpty());
        return new LeaseSummary(
                exists ? Integer.valueOf(lease.id()) : null,
                lease.type().label(),
                lease.state().label(),
                StringUtils.defaultIfEmpty(request.user(), null),
                request.nodes().count(),
                request.preemptible(),
                timing.duration(),
                Timestamp.unlessNever(lease.stage() == Stage.QUEUED ? estimate : LeaseReport.start(lease), zone),
                Timestamp.unlessNever(LeaseReport.end(lease), zone),
                certainty(lease, estimate),
                lease.plan().isEmpty() ? null : Words.hostRanges(lease.slot().placement(), ","),
                explained.isEmpty() ? null : lease.explanation(instant -> WallClockTimes.withOffset(instant, zone)),
                explained.map(Outcome::code).orElse(null),
                lease.price().total(),
                request.extras().get(Extras.NAME),
                exists ? series(request) : null,
                asksForAStart ? Timestamp.of(timing.start(), zone) : null,
                Timestamp.of(timing.submit(), zone),
                Timestamp.unlessNever(timing.deadline(), zone),
                request.image() == null ? null : request.image().id(),
                request.nodes().sets().stream()
                        .map(set -> new NodeSet(set.count(), set.each().amounts()))
                        .toList(),
                request.overriddenBy());
    }

    private static @Nullable Certainty certainty(Lease lease, long estimate) {
        if (lease.stage() != Stage.PLANNED) {
            return lease.stage() == Stage.QUEUED && estimate != NEVER ? Certainty.ESTIMATE : null;
        }
        return lease.type() == LeaseType.BEST_EFFORT || lease.type() == LeaseType.DEADLINE
                ? Certainty.ESTIMATE
                : Certainty.PROMISE;
    }

    private static @Nullable Integer series(LeaseRequest request) {
        String id = request.extras().get(Extras.SERIES);
        return id != null && id.matches("\\d{1,9}") ? Integer.valueOf(id) : null;
    }
}
