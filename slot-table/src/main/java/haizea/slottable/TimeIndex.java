package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.Arrays;

/** A time for each host, in a tree of minima that finds the hosts whose time has come. */
final class TimeIndex {
    static final int NONE = Integer.MAX_VALUE;

    private final int leaves;
    private final long[] least;

    TimeIndex(int hosts) {
        leaves = Integer.highestOneBit(hosts) * 2;
        least = new long[2 * leaves];
        Arrays.fill(least, NEVER);
    }

    void set(int host, long time) {
        long value = time;
        for (int node = leaves + host; node > 0 && least[node] != value; node >>= 1) {
            least[node] = value;
            value = Math.min(value, least[node ^ 1]);
        }
    }

    /** The first host from {@code from} on whose time is at most {@code time}, or {@link #NONE}. */
    int nextDue(int from, long time) {
        if (least[1] > time) {
            return NONE;
        }
        int node = leaves + from;
        while (least[node] > time) {
            // Climb out of right children, then step to the subtree on the right.
            node = (node + 1) >> Integer.numberOfTrailingZeros(node + 1);
            if (node == 1) {
                return NONE;
            }
        }
        while (node < leaves) {
            node = least[2 * node] <= time ? 2 * node : 2 * node + 1;
        }
        return node - leaves;
    }
}
