package haizea.core.lease;

import static haizea.slottable.Interval.NEVER;

import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;

/**
 * How a lease ended.
 *
 * @param reason why, for people; empty if there is nothing to explain
 * @param alternative a start, or a deadline lease's deadline, that would be accepted; or {@link Interval#NEVER}
 */
public record Outcome(LeaseState state, ReasonCode code, String reason, long alternative) {
    public static final Outcome DONE = new Outcome(LeaseState.DONE, ReasonCode.NONE, "", NEVER);
    public static final Outcome CANCELLED = new Outcome(LeaseState.CANCELLED, ReasonCode.NONE, "", NEVER);

    public static Outcome of(LeaseState state, Reason reason) {
        return new Outcome(state, reason.code(), reason.text(), NEVER);
    }

    public static Outcome rejected(Reason reason) {
        return of(LeaseState.REJECTED, reason);
    }

    public static Outcome failed(Reason reason) {
        return of(LeaseState.FAIL, reason);
    }

    public Outcome suggesting(long newAlternative) {
        return new Outcome(state, code, reason, newAlternative);
    }
}
