package haizea.tools.report;

import haizea.formats.data.RunDescription;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the report keeps of one data file.
 *
 * @param figures only those that are numbers
 * @param waits a {@link Spread#histogram}, as are the slowdowns
 * @param details the run's course, as {@link Details} packs it, or empty
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record RunResult(
        Path file,
        RunDescription description,
        long warmUpEnd,
        Map<Measure, Double> figures,
        int[] waits,
        int[] slowdowns,
        String details) {
    /** Those after the warm-up. */
    double leases() {
        return Stream.of(Outcomes.Fate.values())
                .mapToDouble(fate -> figures.getOrDefault(fate.measure(), 0.0))
                .sum();
    }

    String name() {
        return String.valueOf(file.getFileName()).replaceFirst("\\.dat$", "");
    }
}
