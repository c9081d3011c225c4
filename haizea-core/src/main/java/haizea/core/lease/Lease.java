package haizea.core.lease;

import static haizea.slottable.Interval.NEVER;

import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A request with all that was decided about it.
 *
 * @param arrival its place among all submissions, which is the order of the queue
 * @param queueTime the time as of which fair share has queued it, or {@link Interval#NEVER}
 * @param plan the current slot, if any, and those to come
 * @param delivery of the image for its last or next boot, where images are transferred
 * @param outcome set when it has finished, or is being stopped for good
 */
public record Lease(
        LeaseRequest request,
        long arrival,
        long queueTime,
        Stage stage,
        List<Slot> plan,
        Progress progress,
        @Nullable Delivery delivery,
        @Nullable LiveMove move,
        Price price,
        @Nullable Outcome outcome,
        History history) {
    public static Lease submitted(LeaseRequest request, long arrival) {
        return new Lease(
                request,
                arrival,
                NEVER,
                Stage.SUBMITTED,
                List.of(),
                Progress.NONE,
                null,
                null,
                Price.FREE,
                null,
                History.NONE);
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
            case PLANNED -> isSuspended() ? LeaseState.SUSPENDED_SCHEDULED : stateOfPreparation();
            case MIGRATING -> LeaseState.MIGRATING;
            case RESUMING -> LeaseState.RESUMING;
            case RUNNING, STOPPING -> LeaseState.ACTIVE;
            case SUSPENDING -> LeaseState.SUSPENDING;
            case FINISHED -> LeaseState.DONE;
        };
    }

    private LeaseState stateOfPreparation() {
        if (delivery == null || delivery.status() == Delivery.Status.ARRIVED) {
            return LeaseState.READY;
        }
        return delivery.status() == Delivery.Status.SENDING ? LeaseState.PREPARING : LeaseState.SCHEDULED;
    }

    /** Why it was rejected or failed, with what would have been accepted; empty if there is nothing to explain. */
    public String explanation(LongFunction<String> timeFormat) {
        if (outcome == null || outcome.alternative() == NEVER) {
            return outcome == null ? "" : outcome.reason();
        }
        return outcome.reason()
                + (type() == LeaseType.DEADLINE
                        ? "; the earliest deadline that would be accepted is "
                        : "; it would fit from ")
                + timeFormat.apply(outcome.alternative());
    }

    /** Why a lease that has its next slot is not in it yet. */
    public Reason whyPlanned() {
        if (delivery != null && delivery.status() != Delivery.Status.ARRIVED && delivery.end() == slot().start()) {
            return ReasonCode.IMAGE_TRANSFER.because("its image to reach its hosts");
        }
        return type() == LeaseType.ADVANCE_RESERVATION
                        || slot().start() == request.timing().start()
                ? ReasonCode.START_TIME.because("its start time")
                : ReasonCode.NO_ROOM.because("other leases to leave its hosts");
    }
    /** Whether the other has the same stage and plans. */
    public boolean standsAs(Lease other) {
        return stage == other.stage
                && Objects.equals(request, other.request)
                && plan.equals(other.plan)
                && Objects.equals(delivery, other.delivery)
                && Objects.equals(move, other.move);
    }

    /** When it next changes by itself, or never. */
    public long nextEvent() {
        return delivery == null ? nextStageAt() : Math.min(delivery.nextEvent(), nextStageAt());
    }

    /** When it moves to its next stage, or never. */
    public long nextStageAt() {
        return switch (stage) {
            case SUBMITTED, QUEUED, FINISHED -> NEVER;
            case PLANNED -> slot().migrationStart();
            case MIGRATING -> slot().start();
            case RESUMING -> slot().runStart();
            case RUNNING -> move == null ? slot().runEnd() : move.end();
            case SUSPENDING, STOPPING -> slot().end();
        };
    }

    public Lease queued() {
        return with(Stage.QUEUED, List.of()).withoutWaitingDelivery();
    }

    public Lease with(Delivery newDelivery) {
        return new Lease(
                request, arrival, queueTime, stage, plan, progress, newDelivery, move, price, outcome, history);
    }

    public Lease moving(@Nullable LiveMove newMove) {
        return new Lease(
                request, arrival, queueTime, stage, plan, progress, delivery, newMove, price, outcome, history);
    }

    /** A live migration is given up when the run that it belongs to changes. */
    private @Nullable LiveMove moveUnder(Stage newStage, List<Slot> newPlan) {
        return move != null && newStage == Stage.RUNNING && newPlan.equals(plan) ? move : null;
    }

    public Lease withoutDelivery() {
        return new Lease(request, arrival, queueTime, stage, plan, progress, null, move, price, outcome, history);
    }

    /** A transfer that has begun is worth finishing. */
    public Lease withoutWaitingDelivery() {
        return delivery != null && delivery.status() == Delivery.Status.WAITING ? withoutDelivery() : this;
    }

    public Lease queuedAsOf(long time) {
        return new Lease(request, arrival, time, stage, plan, progress, delivery, move, price, outcome, history);
    }

    public Lease with(Price newPrice) {
        return new Lease(
                request, arrival, queueTime, stage, plan, progress, delivery, move, newPrice, outcome, history);
    }

    public Lease asking(LeaseRequest newRequest) {
        return new Lease(
                newRequest, arrival, queueTime, stage, plan, progress, delivery, move, price, outcome, history);
    }

    public Lease with(History newHistory) {
        return new Lease(
                request, arrival, queueTime, stage, plan, progress, delivery, move, price, outcome, newHistory);
    }

    public Lease planned(Slot slot) {
        return with(Stage.PLANNED, List.of(slot));
    }

    public Lease with(Stage newStage, List<Slot> newPlan) {
        return new Lease(
                request,
                arrival,
                queueTime,
                newStage,
                newPlan,
                progress,
                delivery,
                moveUnder(newStage, newPlan),
                price,
                outcome,
                history);
    }

    public Lease with(Stage newStage, List<Slot> newPlan, Progress newProgress) {
        return new Lease(
                request,
                arrival,
                queueTime,
                newStage,
                newPlan,
                newProgress,
                delivery,
                moveUnder(newStage, newPlan),
                price,
                outcome,
                history);
    }

    public Lease with(Outcome newOutcome) {
        return new Lease(
                request, arrival, queueTime, stage, plan, progress, delivery, move, price, newOutcome, history);
    }

    /** Ended from any stage, with a run that is under way counted. One that was being cancelled stays so. */
    public Lease failedAt(long now, Reason reason) {
        Progress made = stage == Stage.RUNNING
                ? progressAt(Math.max(slot().runStart(), Math.min(now, slot().runEnd())))
                : progress;
        return with(stage, plan, made).finished(outcome == null ? Outcome.failed(reason) : outcome);
    }

    public Lease finished(Outcome newOutcome) {
        return new Lease(
                request,
                arrival,
                queueTime,
                Stage.FINISHED,
                List.of(),
                progress.withSavedOn(null),
                null,
                null,
                price,
                newOutcome,
                history);
    }
}
