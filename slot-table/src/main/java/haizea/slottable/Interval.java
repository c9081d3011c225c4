package haizea.slottable;

/** The seconds from {@code start} up to, but not including, {@code end}. */
public record Interval(long start, long end) {
    /** Later than every real time. */
    public static final long NEVER = Long.MAX_VALUE;

    /** Where a reservation without an end stops. Nothing is planned from there on, and sums with it do not overflow. */
    public static final long HORIZON = 1L << 60;

    public Interval {
        if (end < start) {
            throw new IllegalArgumentException("The interval ends at " + end + ", before its start " + start);
        }
    }

    public long seconds() {
        return end - start;
    }

    public boolean overlaps(Interval other) {
        return start < other.end && other.start < end;
    }
}
