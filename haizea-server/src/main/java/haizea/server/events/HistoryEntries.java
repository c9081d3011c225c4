package haizea.server.events;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Outcome;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.formats.text.Times;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Says what a change of a lease means to people. */
public final class HistoryEntries {
    /** A line of the lease's history, which may be an event too. */
    public record Happening(String text, Event.@Nullable Type event, Run run) {
        public Happening(String text, Event.Type event) {
            this(text, event, Run.GOES_ON);
        }
    }

    /** What a happening does to the lease's VMs. */
    enum Run {
        BEGINS,
        MOVES,
        GOES_ON,
        IS_INTERRUPTED,
        ENDS
    }

    private HistoryEntries() {}

    public static List<Happening> of(Lease before, Lease after) {
        List<Happening> all = new ArrayList<>(2);
        if (before.stage() == Stage.SUBMITTED && after.stage() != Stage.FINISHED) {
            all.add(new Happening("Accepted", Event.Type.ACCEPTED));
        } else if (!before.request().withOverride(null).equals(after.request().withOverride(null))) {
            all.add(new Happening(change(before.request(), after.request()), Event.Type.CHANGED));
        } else if (LiveMove.runsElsewhere(before, after)) {
            all.add(moved(after));
        } else if (isCutShort(before, after)) {
            all.add(new Happening("Cut short for maintenance", Event.Type.CHANGED));
        }
        String override = after.stage() == Stage.FINISHED ? null : override(before, after);
        if (override != null) {
            all.add(new Happening(override, null, Run.GOES_ON));
        }
        if (before.stage() != after.stage() && (before.stage() != Stage.SUBMITTED || after.stage() == Stage.FINISHED)) {
            Happening entered = entered(before, after);
            if (entered != null) {
                all.add(entered);
            }
        }
        return all;
    }

    /** An override is told when it is given, when it lets the lease have more, and when it ends. */
    private static @Nullable String override(Lease before, Lease after) {
        String had = before.stage() == Stage.SUBMITTED ? null : before.request().overriddenBy();
        String has = after.request().overriddenBy();
        if (has == null) {
            return had == null ? null : "Held to the limits again";
        }
        return has.equals(had) && after.request().isWithin(before.request())
                ? null
                : "Limits overridden by " + (has.isEmpty() ? "an admin" : has);
    }

    /** Only a first start can be late. */
    static Happening started(Lease lease, History history) {
        boolean isAgain =
                history.entries().stream().anyMatch(entry -> entry.text().startsWith("Started "));
        return new Happening(
                (lease.isSuspended() ? "Resumed on " : isAgain ? "Started again on " : "Started on ")
                        + hosts(lease)
                        + (isAgain ? "" : lateness(lease)),
                Event.Type.STARTED,
                Run.BEGINS);
    }

    static Happening moved(Lease lease) {
        return new Happening("Moved to " + hosts(lease), null, Run.MOVES);
    }

    private static boolean isCutShort(Lease before, Lease after) {
        return before.stage() == Stage.RUNNING
                && after.stage() == Stage.RUNNING
                && after.slot().ending() == Slot.Ending.FINISH
                && after.slot().runSeconds() < Math.min(before.slot().runSeconds(), after.remainingSeconds())
                && after.slot().runStart() == before.slot().runStart();
    }

    private static @Nullable Happening entered(Lease before, Lease lease) {
        return switch (lease.stage()) {
            case RUNNING -> started(lease, lease.history());
            case SUSPENDING -> new Happening("Suspended, to make room", Event.Type.PREEMPTED, Run.IS_INTERRUPTED);
            case STOPPING ->
                lease.slot().ending() == Slot.Ending.RESTART
                        ? new Happening("Stopped, to start over", Event.Type.PREEMPTED, Run.IS_INTERRUPTED)
                        : null;
            case QUEUED ->
                before.stage() == Stage.PLANNED ? null : new Happening("Queued again", null, Run.IS_INTERRUPTED);
            case FINISHED -> {
                Outcome outcome = requireNonNull(lease.outcome());
                yield new Happening(
                        outcome.state().label() + (outcome.reason().isEmpty() ? "" : ": " + outcome.reason()),
                        switch (outcome.state()) {
                            case FAIL -> Event.Type.FAILED;
                            case REJECTED, REJECTED_BY_USER -> Event.Type.REJECTED;
                            default -> Event.Type.ENDED;
                        },
                        Run.ENDS);
            }
            default -> null;
        };
    }

    private static String change(LeaseRequest before, LeaseRequest after) {
        StringJoiner text = new StringJoiner(", ", "Changed: ", "");
        Timing was = before.timing();
        Timing is = after.timing();
        if (was.duration() != is.duration()) {
            text.add("duration " + Times.formatSpan(was.duration()) + " to " + Times.formatSpan(is.duration()));
        }
        if (was.start() != is.start()) {
            text.add("start " + shift(is.start() - was.start()));
        }
        if (was.deadline() != is.deadline()) {
            text.add("deadline " + shift(is.deadline() - was.deadline()));
        }
        if (before.nodes().count() != after.nodes().count()) {
            text.add("VMs " + before.nodes().count() + " to " + after.nodes().count());
        }
        return text.toString();
    }

    private static String lateness(Lease lease) {
        boolean keepsItsEnd = lease.type() == LeaseType.ADVANCE_RESERVATION || lease.type() == LeaseType.IMMEDIATE;
        long late = lease.remainingSeconds() - lease.slot().runSeconds();
        return keepsItsEnd && late > 0 ? ", " + late + " s late" : "";
    }

    private static String shift(long seconds) {
        return Times.formatSpan(Math.abs(seconds)) + (seconds > 0 ? " later" : " sooner");
    }

    static String hosts(Lease lease) {
        String ranges = Words.hostRanges(lease.slot().placement(), ",");
        return (ranges.chars().allMatch(Character::isDigit) ? "host " : "hosts ") + StringUtils.abbreviate(ranges, 80);
    }
}
