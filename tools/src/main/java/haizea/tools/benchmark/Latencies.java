package haizea.tools.benchmark;

import java.util.List;
import java.util.Locale;

/** The times that some requests took. */
record Latencies(List<Long> nanos) {
    double millisAt(double quantile) {
        List<Long> sorted = nanos.stream().sorted().toList();
        return (double) sorted.get((int) Math.ceil(quantile * sorted.size()) - 1) / 1e6;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "median %.1f ms, p99 %.1f ms, longest %.0f ms",
                millisAt(0.5),
                millisAt(0.99),
                millisAt(1));
    }
}
