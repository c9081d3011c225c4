package haizea.slottable;

import org.jspecify.annotations.Nullable;

/** A longest stretch in which a range of hosts has room for the smallest shape. Whatever fits there lies within one. */
final class Gap {
    private static final int TENANTS_BIT = 38;

    /** {@link Long#MIN_VALUE} if it has begun. */
    final long start;

    final long end;
    final HostRange range;

    /** The reservations that each host carries at the start, the range's narrowness, and its first host. */
    private final long tieBreak;

    /** The range's next gap. */
    @Nullable
    Gap later;

    GapIndex.@Nullable Block block;

    Gap(long start, long end, int tenants, HostRange range) {
        this.start = start;
        this.end = end;
        this.range = range;
        tieBreak = tieBreak(start, tenants, range);
    }

    /** Taking wide ranges first keeps leases in few pieces, and lets narrow ones join their neighbours. */
    private static long tieBreak(long start, int tenants, HostRange range) {
        long narrowness = start == Long.MIN_VALUE ? Integer.numberOfLeadingZeros(range.size()) : 0;
        return (long) tenants << TENANTS_BIT | narrowness << Integer.SIZE | range.first;
    }

    /** Whether a gap that was made now, of these figures, would be the same. */
    boolean isStill(long newStart, long newEnd, int tenants) {
        return start == newStart && end == newEnd && tieBreak == tieBreak(start, tenants, range);
    }

    long seconds() {
        return start == Long.MIN_VALUE || end == Interval.NEVER ? Interval.NEVER : end - start;
    }

    /** By start. Read backwards, this has first the gaps that a window fills best. */
    boolean precedes(Gap other) {
        if (start != other.start) {
            return start < other.start;
        }
        if (end != other.end && tieBreak >> TENANTS_BIT == other.tieBreak >> TENANTS_BIT) {
            return end > other.end;
        }
        return tieBreak > other.tieBreak;
    }
}
