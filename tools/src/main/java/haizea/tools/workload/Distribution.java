package haizea.tools.workload;

import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.ExponentialDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.ParetoDistribution;

/** The seeded draws that one section of a recipe describes, each from one random number. */
final class Distribution {
    static final List<String> OPTIONS = List.of(
            "distribution", "min", "max", "values", "discrete", "mu", "sigma", "alpha", "scale", "invert", "seed");

    private static final double LARGEST = 1e15;

    /** Haizea's truncated Pareto keeps this much of the tail beyond its scale, and stretches it from min to max. */
    private static final double TRUNCATED_WIDTH = 10;

    private final Recipe.Section section;
    private final Function<String, Double> unit;
    private final List<Double> values;
    private final boolean discrete;
    private final double min;
    private final double max;
    private final DoubleUnaryOperator quantile;
    private final long seed;
    private SplittableRandom random;
    private long clipped;

    /** With values, it draws their position from 1. */
    private Distribution(Recipe.Section section, Function<String, Double> unit, List<Double> values) {
        this.section = section;
        this.values = values;
        this.unit = values.isEmpty() ? unit : Distribution::number;
        discrete = section.find("discrete", Values::yesOrNo).orElse(false) || !values.isEmpty();
        min = values.isEmpty() ? bound("min", Double.NEGATIVE_INFINITY) : 1;
        max = values.isEmpty() ? bound("max", Double.POSITIVE_INFINITY) : values.size();
        if (max < min) {
            throw section.problem("max", "max is below min");
        }
        quantile = switch (section.choice(
                "distribution", "uniform", "normal", "exponential", "bounded-pareto", "truncated-pareto")) {
            case "uniform" -> stretched(share -> share);
            case "normal" -> rounded(normal());
            case "exponential" ->
                rounded(ExponentialDistribution.of(positive("mu", this.unit))::inverseCumulativeProbability);
            case "bounded-pareto" -> invertible(boundedPareto());
            default -> invertible(stretched(truncatedPareto()));
        };
        seed = section.seed();
        random = new SplittableRandom(seed);
    }

    static Distribution ofNumbers(Recipe.Section section) {
        return of(section, Distribution::number);
    }

    /** Its figures may also be written as {@code HH:MM:SS} or {@code 2h30m}. */
    static Distribution ofSeconds(Recipe.Section section) {
        return of(section, Distribution::seconds);
    }

    /** Draws from 0 to one less than the count. */
    static Distribution ofPositions(Recipe.Section section, int count) {
        return new Distribution(
                section,
                Distribution::number,
                IntStream.range(0, count).mapToObj(i -> (double) i).toList());
    }

    private static Distribution of(Recipe.Section section, Function<String, Double> unit) {
        // As in Haizea, a range counts before a list.
        boolean listed = section.has("values") && !(section.has("min") && section.has("max"));
        return new Distribution(section, unit, listed ? values(section, unit) : List.of());
    }

    static <T> List<T> values(Recipe.Section section, Function<String, T> parser) {
        return section.get(
                "values",
                text -> Arrays.stream(text.split(",?\\s+", 0)).map(parser).toList());
    }

    private static double number(String text) {
        return Values.decimal(text, -LARGEST, LARGEST);
    }

    private static double seconds(String text) {
        if (!text.matches("(?i).*[:dhms].*")) {
            return number(text);
        }
        return (double) (text.startsWith("-") ? -WorkloadFlags.span(text.substring(1)) : WorkloadFlags.span(text));
    }

    private double bound(String option, double unbounded) {
        double bound = section.find(option, text -> text.equalsIgnoreCase("unbounded") ? unbounded : unit.apply(text))
                .orElse(unbounded);
        return discrete ? Math.floor(bound) : bound;
    }

    private double positive(String option, Function<String, Double> parser) {
        return section.get(option, text -> {
            double value = parser.apply(text);
            if (value <= 0) {
                throw new IllegalArgumentException("expected a number above 0");
            }
            return value;
        });
    }

    private DoubleUnaryOperator normal() {
        double mu = section.get("mu", unit);
        return section.get("sigma", unit) == 0
                ? share -> mu
                : NormalDistribution.of(mu, positive("sigma", unit))::inverseCumulativeProbability;
    }

    private DoubleUnaryOperator boundedPareto() {
        if (min <= 0) {
            throw section.problem("min", "bounded-pareto needs a min above 0");
        }
        return floored(paretoUpTo(min, top()));
    }

    private DoubleUnaryOperator truncatedPareto() {
        double scale = positive("scale", Distribution::number);
        return paretoUpTo(scale, scale + TRUNCATED_WIDTH).andThen(value -> (value - scale) / TRUNCATED_WIDTH);
    }

    private DoubleUnaryOperator paretoUpTo(double least, double most) {
        ParetoDistribution pareto = ParetoDistribution.of(least, positive("alpha", Distribution::number));
        double kept = pareto.cumulativeProbability(most);
        return share -> Math.min(most, pareto.inverseCumulativeProbability(share * kept));
    }

    /** Each whole number stands for the stretch up to the next, and so does max. */
    private double top() {
        return discrete ? max + 1 : max;
    }

    private DoubleUnaryOperator stretched(DoubleUnaryOperator fromZeroToOne) {
        requireBounds();
        return floored(fromZeroToOne.andThen(share -> min + share * (top() - min)));
    }

    private DoubleUnaryOperator floored(DoubleUnaryOperator shape) {
        return shape.andThen(value -> Math.min(max, discrete ? Math.floor(value) : value));
    }

    private DoubleUnaryOperator rounded(DoubleUnaryOperator shape) {
        return discrete ? shape.andThen(Math::rint) : shape;
    }

    private DoubleUnaryOperator invertible(DoubleUnaryOperator shape) {
        if (!section.find("invert", Values::yesOrNo).orElse(false)) {
            return shape;
        }
        requireBounds();
        return shape.andThen(value -> max - (value - min));
    }

    private void requireBounds() {
        if (Double.isInfinite(min) || Double.isInfinite(max)) {
            throw section.problem(
                    "distribution", "[" + section.name() + "] needs min and max as numbers, or else values");
        }
    }

    /** A draw that is moved into the distribution's range and then into this one, and counted if it had to be. */
    double next(double least, double most) {
        double drawn = quantile.applyAsDouble(random.nextDouble());
        double bounded = Math.max(min, Math.min(max, drawn));
        double value = values.isEmpty() ? bounded : values.get((int) bounded - 1);
        double usable = Math.max(least, Math.min(most, value));
        clipped += bounded != drawn || usable != value ? 1 : 0;
        return usable;
    }

    /** Where the next draw lies between the least and the most that there can be, from 0 to 1. */
    double nextShare() {
        requireBounds();
        double least = values.stream().min(Double::compare).orElse(min);
        double most = values.stream().max(Double::compare).orElse(max);
        return most == least ? 1 : (next(least, most) - least) / (most - least);
    }

    /** The same draws come again. */
    void restart() {
        random = new SplittableRandom(seed);
        clipped = 0;
    }

    Stream<String> notes() {
        return clipped == 0
                ? Stream.of()
                : Stream.of(Words.count(clipped, "draw") + " of [" + section.name() + "] clipped to the range");
    }
}
