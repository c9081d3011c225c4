package haizea.tools.workload;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How often each whole number occurred. It takes memory only for the distinct ones. */
final class Frequencies {
    private final NavigableMap<Long, long[]> counts = new TreeMap<>();
    private long count;
    private double sum;

    void add(long value) {
        counts.computeIfAbsent(value, key -> new long[1])[0]++;
        count++;
        sum += (double) value;
    }

    boolean isEmpty() {
        return count == 0;
    }

    double mean() {
        return sum / (double) count;
    }

    long countAbove(long value) {
        return counts.tailMap(value, false).values().stream()
                .mapToLong(times -> times[0])
                .sum();
    }

    /** The least value that at least this share of all are at or below. */
    long percentile(int percent) {
        long seen = 0;
        for (Map.Entry<Long, long[]> entry : counts.entrySet()) {
            seen += entry.getValue()[0];
            if (100 * seen >= percent * count) {
                return entry.getKey();
            }
        }
        throw new IllegalStateException("Nothing was counted");
    }
}
