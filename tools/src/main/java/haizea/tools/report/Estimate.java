package haizea.tools.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * The mean of independent runs.
 *
 * @param margin half of its 95% confidence interval, by Student's t; not a number for a single run
 */
record Estimate(double mean, double margin, int runs) {
    private static final double UPPER_TAIL = 0.025;

    static Optional<Estimate> of(double[] values) {
        int runs = values.length;
        if (runs < 2) {
            return Arrays.stream(values)
                    .mapToObj(only -> new Estimate(only, Double.NaN, 1))
                    .findFirst();
        }
        // Counted from one of them, so that equal values have exactly their own mean and no margin.
        double mean = values[0]
                + Arrays.stream(values).map(value -> value - values[0]).sum() / runs;
        double variance = Arrays.stream(values)
                        .map(value -> (value - mean) * (value - mean))
                        .sum()
                / (runs - 1);
        double t = TDistribution.of(runs - 1).inverseSurvivalProbability(UPPER_TAIL);
        return Optional.of(new Estimate(mean, t * Math.sqrt(variance / runs), runs));
    }

    /** Such as {@code 4395 ± 12.5}. */
    String text() {
        return rounded(mean) + (runs > 1 ? " ± " + rounded(margin) : "");
    }

    private static String rounded(double value) {
        BigDecimal exact = BigDecimal.valueOf(value);
        return (Math.abs(value) >= 100 ? exact.setScale(0, RoundingMode.HALF_UP) : exact.round(new MathContext(3)))
                .stripTrailingZeros()
                .toPlainString();
    }
}
