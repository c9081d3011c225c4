package haizea.core.lease;

import static haizea.slottable.Interval.NEVER;

/**
 * How a lease ended.
 *
 * @param reason why, for people; empty if there is nothing to explain
 * @param alternative a start, or a deadline lease's deadline, that would be accepted; or {@link Interval#NEVER}
 */
public record Outcome(LeaseState state, String reason, long alternative) {
    public static final Outcome DONE = new Outcome(LeaseState.DONE, "", NEVER);
    public static final Outcome CANCELLED = new Outcome(LeaseState.CANCELLED, "", NEVER);

    public static Outcome rejected(String reason) {
        return new Outcome(LeaseState.REJECTED, reason, NEVER);
    }

    public static Outcome failed(String reason) {
        return new Outcome(LeaseState.FAIL, reason, NEVER);
    }
}
