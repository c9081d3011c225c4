package haizea.tools.report;

import java.util.Arrays;

/** One figure of many leases. Without leases, every statistic is not a number. */
final class Spread {
    static final int BINS_A_DECADE = 40;

    private final double[] sorted;

    Spread(double[] values) {
        sorted = values;
        Arrays.sort(sorted);
    }

    double mean() {
        return Arrays.stream(sorted).average().orElse(Double.NaN);
    }

    /** By nearest rank. */
    double percentile(int percent) {
        return sorted.length == 0 ? Double.NaN : sorted[(int) (((long) sorted.length * percent + 99) / 100) - 1];
    }

    /** Bin k counts what is at most 10^(k / 40) and in no earlier bin. The bins of several runs can be added. */
    int[] histogram() {
        int[] counts = new int[sorted.length == 0 ? 0 : bin(sorted[sorted.length - 1]) + 1];
        for (double value : sorted) {
            counts[bin(value)]++;
        }
        return counts;
    }

    private static int bin(double value) {
        return (int) Math.ceil(BINS_A_DECADE * Math.log10(Math.max(1, value)));
    }
}
