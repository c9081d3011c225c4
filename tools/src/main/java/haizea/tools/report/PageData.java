package haizea.tools.report;

import haizea.formats.text.Version;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A comparison as the maps and lists that the page's script reads. What is missing is an empty list. */
final class PageData {
    private final Comparison comparison;

    private PageData(Comparison comparison) {
        this.comparison = comparison;
    }

    static Map<String, Object> of(Comparison comparison, WarmUp warmUp) {
        PageData data = new PageData(comparison);
        StringJoiner baseline = new StringJoiner(", ");
        comparison.baseline.forEach((name, value) -> baseline.add(name + " = " + value));
        return sorted(Map.of(
                "version", Version.current(),
                "warmUp", warmUp.describe(),
                "cautions", comparison.cautions(),
                "over", comparison.over,
                "baseline", baseline.toString(),
                "binsADecade", Spread.BINS_A_DECADE,
                "attributes", comparison.varied.stream().map(data::attribute).toList(),
                "measures", comparison.measures.stream().map(PageData::measure).toList(),
                "settings", comparison.settings.stream().map(data::setting).toList(),
                "runs",
                        IntStream.range(0, comparison.runs.size())
                                .mapToObj(data::run)
                                .toList()));
    }

    /** So that the same runs give the same page. */
    private static Map<String, Object> sorted(Map<String, Object> fields) {
        return new TreeMap<>(fields);
    }

    private Map<String, Object> attribute(String name) {
        List<String> values = comparison.attributes.values(name);
        List<Double> numbers = values.stream()
                .flatMap(value -> Attributes.number(value).stream())
                .distinct()
                .toList();
        return sorted(Map.of(
                "name", name, "values", values, "numbers", numbers.size() == values.size() ? numbers : List.of()));
    }

    private static Map<String, Object> measure(Measure measure) {
        return sorted(Map.of("name", measure.name(), "unit", measure.unit(), "isMain", measure.isMain()));
    }

    private Map<String, Object> setting(Comparison.Setting setting) {
        return sorted(Map.of(
                "values", setting.values(),
                "runs", setting.runs(),
                "estimates", estimates(measure -> comparison.estimate(setting, measure)),
                "changes", estimates(measure -> comparison.change(setting, measure)),
                "waits", pooled(setting, RunResult::waits),
                "slowdowns", pooled(setting, RunResult::slowdowns)));
    }

    /** For each measure, the mean and any margin. */
    private List<List<Double>> estimates(Function<Measure, Optional<Estimate>> estimate) {
        return comparison.measures.stream()
                .map(measure -> estimate.apply(measure)
                        .map(it -> it.runs() > 1 ? List.of(it.mean(), it.margin()) : List.of(it.mean()))
                        .orElse(List.of()))
                .toList();
    }

    private int[] pooled(Comparison.Setting setting, Function<RunResult, int[]> histogram) {
        int[] sum = {};
        for (int run : setting.runs()) {
            int[] counts = histogram.apply(comparison.runs.get(run));
            sum = Arrays.copyOf(sum, Math.max(sum.length, counts.length));
            for (int bin = 0; bin < counts.length; bin++) {
                sum[bin] += counts[bin];
            }
        }
        return sum;
    }

    private Map<String, Object> run(int index) {
        RunResult run = comparison.runs.get(index);
        if (run.details().isEmpty()) {
            return Map.of("name", run.name());
        }
        return sorted(Map.of(
                "name", run.name(),
                "attributes",
                        comparison.attributes.names().stream()
                                .map(name -> List.of(name, comparison.attributes.of(index, name)))
                                .toList(),
                "warmUpEnd", run.warmUpEnd(),
                "figures",
                        estimates(measure -> Optional.ofNullable(run.figures().get(measure))
                                .map(value -> new Estimate(value, Double.NaN, 1))),
                "waits", run.waits(),
                "slowdowns", run.slowdowns()));
    }
}
