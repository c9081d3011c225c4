package haizea.core.lease;

import static haizea.slottable.Interval.NEVER;

/**
 * When a lease wants to run.
 *
 * @param start the exact start of a reservation; otherwise the earliest
 * @param deadline the latest end, or {@link Interval#NEVER}
 */
public record Timing(LeaseType type, long submit, long start, long duration, long deadline) {
    public Timing {
        if (duration < 1) {
            throw new IllegalArgumentException("A lease lasts at least a second, not " + duration);
        }
    }

    public static Timing bestEffort(long submit, long duration) {
        return new Timing(LeaseType.BEST_EFFORT, submit, submit, duration, NEVER);
    }

    public static Timing immediate(long submit, long duration) {
        return new Timing(LeaseType.IMMEDIATE, submit, submit, duration, NEVER);
    }

    public static Timing reservation(long submit, long start, long duration) {
        return new Timing(LeaseType.ADVANCE_RESERVATION, submit, start, duration, NEVER);
    }

    public static Timing byDeadline(long submit, long start, long duration, long deadline) {
        return new Timing(LeaseType.DEADLINE, submit, start, duration, deadline);
    }

    public Timing lasting(long seconds) {
        return new Timing(type, submit, start, seconds, deadline);
    }
}
