package haizea.core.lease;

import static haizea.slottable.Interval.NEVER;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request with all that was decided about it.
 *
 * @param arrival its place among all submissions, which is the order of the queue
 * @param plan the current slot, if any, and those to come
 * @param outcome set when it has finished, or is being stopped for good
 */
public record Lease(
        LeaseRequest request,
        long arrival,
        Stage stage,
        List<Slot> plan,
        Progress progress,
        @Nullable Outcome outcome) {

    public static Lease submitted(LeaseRequest request, long arrival) {
        return new Lease(request, arrival, Stage.SUBMITTED, List.of(), Progress.NONE, null);
    }

    public int id() {
        return request.id();
    }

    public LeaseType type() {
        return request.type();
    }

    /** The current or next slot. */
    public Slot slot() {
        return plan.get(0);
    }

    /** The work left, not counting a run that is under way. */
    public long remainingSeconds() {
        return request.timing().duration() - progress.ranSeconds();
    }

    /** The progress with the run under way, if any, counted up to now. */
    public Progress progressAt(long now) {
        return stage == Stage.RUNNING ? progress.afterRun(slot().runStart(), now) : progress;
    }

    public boolean isSuspended() {
        return progress.savedOn() != null;
    }

    public LeaseState state() {
        if (outcome != null) {
            return outcome.state();
        }
        return switch (stage) {
            case SUBMITTED -> LeaseState.NEW;
            case QUEUED -> isSuspended() ? LeaseState.SUSPENDED_QUEUED : LeaseState.QUEUED;
            case PLANNED -> isSuspended() ? LeaseState.SUSPENDED_SCHEDULED : LeaseState.READY;
            case MIGRATING -> LeaseState.MIGRATING;
            case RESUMING -> LeaseState.RESUMING;
            case RUNNING, STOPPING -> LeaseState.ACTIVE;
            case SUSPENDING -> LeaseState.SUSPENDING;
            case FINISHED -> LeaseState.DONE;
        };
    }

    /** When it moves to its next stage by itself, or never. */
    public long nextEvent() {
        return switch (stage) {
            case SUBMITTED, QUEUED, FINISHED -> NEVER;
            case PLANNED -> slot().migrationStart();
            case MIGRATING -> slot().start();
            case RESUMING -> slot().runStart();
            case RUNNING -> slot().runEnd();
            case SUSPENDING, STOPPING -> slot().end();
        };
    }

    public Lease queued() {
        return with(Stage.QUEUED, List.of());
    }

    public Lease planned(Slot slot) {
        return with(Stage.PLANNED, List.of(slot));
    }

    public Lease with(Stage newStage, List<Slot> newPlan) {
        return new Lease(request, arrival, newStage, newPlan, progress, outcome);
    }

    public Lease with(Stage newStage, List<Slot> newPlan, Progress newProgress) {
        return new Lease(request, arrival, newStage, newPlan, newProgress, outcome);
    }

    public Lease with(Outcome newOutcome) {
        return new Lease(request, arrival, stage, plan, progress, newOutcome);
    }

    public Lease finished(Outcome newOutcome) {
        return new Lease(request, arrival, Stage.FINISHED, List.of(), progress.withSavedOn(null), newOutcome);
    }
}
