package haizea.slottable;

import org.jspecify.annotations.Nullable;

/** A longest stretch in which a range of hosts has room for the smallest shape. Whatever fits there lies within one. */
final class Gap {
    /** {@link Long#MIN_VALUE} if it has begun. */
    final long start;

    final long end;
    final HostRange range;

    /** The reservations that each host carries at the start, then the first host. */
    private final long tenantsAndHost;

    /** The range's next gap. */
    @Nullable
    Gap later;

    GapIndex.@Nullable Block block;

    Gap(long start, long end, int tenants, HostRange range) {
        this.start = start;
        this.end = end;
        this.range = range;
        tenantsAndHost = (long) tenants << Integer.SIZE | range.first;
    }

    int tenants() {
        return (int) (tenantsAndHost >> Integer.SIZE);
    }

    long seconds() {
        return start == Long.MIN_VALUE || end == Interval.NEVER ? Interval.NEVER : end - start;
    }

    /** By start. Read backwards, this has first the gaps that a window fills best. */
    boolean precedes(Gap other) {
        if (start != other.start) {
            return start < other.start;
        }
        if (end != other.end && tenants() == other.tenants()) {
            return end > other.end;
        }
        return tenantsAndHost > other.tenantsAndHost;
    }
}
