package haizea.tools.report;

import static java.util.Objects.requireNonNull;

import haizea.config.multi.Variation;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups the runs that differ only by their seed, and estimates each measure for each such setting. */
final class Comparison {
    /** @param runs their places in the list of all runs */
    record Setting(List<String> values, List<Integer> runs) {}

    final List<RunResult> runs;
    final Attributes attributes;

    /** The attribute that tells a setting's runs apart. */
    final String over;

    /** The attributes that tell settings apart. */
    final List<String> varied;

    final List<Setting> settings = new ArrayList<>();
    final List<Measure> measures;

    /** The attributes of the runs that others are compared with; empty if there are none. */
    final Map<String, String> baseline = new LinkedHashMap<>();

    /** For each run, its baseline, if there is one. */
    private final Map<Integer, Integer> baselineOf = new HashMap<>();

    Comparison(List<RunResult> runs, @Nullable String overFlag, List<String> baselineFlags) {
        this.runs = runs;
        attributes = new Attributes(runs);
        over = overFlag == null ? Variation.SEED : Attributes.chosen("over", overFlag, attributes.names());
        varied = attributes.names().stream()
                .filter(name -> !name.equals(over) && attributes.values(name).size() > 1)
                .filter(name -> !name.equals(Variation.SEED) || !follows(name, over))
                .toList();
        Map<List<String>, List<Integer>> groups = new LinkedHashMap<>();
        for (int run = 0; run < runs.size(); run++) {
            groups.computeIfAbsent(values(run, varied), key -> new ArrayList<>())
                    .add(run);
        }
        groups.forEach((values, members) -> settings.add(new Setting(values, members)));
        for (int column = varied.size() - 1; column >= 0; column--) {
            sortBy(column);
        }
        measures = runs.stream()
                .flatMap(run -> run.figures().keySet().stream())
                .distinct()
                .filter(measure -> measure.isMain()
                        || !measure.unit().isEmpty()
                        || runs.stream().anyMatch(run -> run.figures().getOrDefault(measure, 0.0) != 0))
                .toList();
        baselineFlags.forEach(this::addToBaseline);
        if (!baseline.isEmpty()) {
            pairWithBaselines();
        }
    }

    private List<String> values(int run, List<String> names) {
        return names.stream().map(name -> attributes.of(run, name)).toList();
    }

    /** Whether one attribute's value tells the other's, as a file's name tells the labels in it. */
    private boolean follows(String name, String leader) {
        return IntStream.range(0, runs.size())
                        .mapToObj(run -> values(run, List.of(leader, name)))
                        .distinct()
                        .count()
                == attributes.values(leader).size();
    }

    private void sortBy(int column) {
        Map<String, Integer> order = new HashMap<>();
        attributes.values(varied.get(column)).forEach(value -> order.put(value, order.size()));
        settings.sort(Comparator.comparing(setting -> order.getOrDefault(setting.values.get(column), 0)));
    }

    private void addToBaseline(String flag) {
        String[] parts = flag.split("=", 2);
        if (parts.length < 2) {
            throw new InputException("--baseline is " + Words.quote(flag) + ": expected such as profile=fcfs");
        }
        String attribute = Attributes.chosen("baseline", parts[0], attributes.names());
        if (baseline.put(attribute, Attributes.chosen("baseline", parts[1], attributes.values(attribute))) != null) {
            throw new InputException("--baseline has " + attribute + " twice");
        }
    }

    /** A run's baseline has the given values, and otherwise the run's own attributes, its seed too. */
    private void pairWithBaselines() {
        List<String> given = List.copyOf(baseline.keySet());
        List<String> others = attributes.names().stream()
                .filter(name -> given.stream().noneMatch(leader -> follows(name, leader)))
                .toList();
        Map<List<String>, Integer> baselines = new HashMap<>();
        for (int run = 0; run < runs.size(); run++) {
            if (values(run, given).equals(List.copyOf(baseline.values()))) {
                baselines.put(values(run, others), run);
            }
        }
        for (int run = 0; run < runs.size(); run++) {
            Integer found = baselines.get(values(run, others));
            if (found != null) {
                baselineOf.put(run, found);
            }
        }
    }

    private double figure(int run, Measure measure) {
        return runs.get(run).figures().getOrDefault(measure, Double.NaN);
    }

    Optional<Estimate> estimate(Setting setting, Measure measure) {
        return Estimate.of(setting.runs.stream()
                .mapToDouble(run -> figure(run, measure))
                .filter(Double::isFinite)
                .toArray());
    }

    /** In percent of the baseline, seed by seed. Empty if any baseline is 0, as the rest would not be a fair sample. */
    Optional<Estimate> change(Setting setting, Measure measure) {
        double[] changes = setting.runs.stream()
                .filter(baselineOf::containsKey)
                .mapToDouble(run ->
                        100 * (figure(run, measure) / figure(requireNonNull(baselineOf.get(run)), measure) - 1))
                .toArray();
        return DoubleStream.of(changes).allMatch(Double::isFinite) ? Estimate.of(changes) : Optional.empty();
    }

    /** What a reader must know before trusting the figures. */
    List<String> cautions() {
        List<String> cautions = new ArrayList<>();
        List<Setting> repeated =
                settings.stream().filter(setting -> setting.runs.size() > 1).toList();
        if (!repeated.isEmpty() && repeated.stream().allMatch(this::hasEqualRuns)) {
            cautions.add(
                    "Every " + over
                            + " gave the same figures, so the intervals say nothing. To let it matter, set arrival-jitter or draw the workload from a recipe.");
        }
        if (repeated.stream().anyMatch(this::mixesOptions)) {
            cautions.add("Some runs that are averaged together differ in more than their " + over
                    + ". They may be left from an earlier sweep.");
        }
        if (settings.stream().map(setting -> setting.runs.size()).distinct().count() > 1) {
            cautions.add("Some settings have fewer runs than others.");
        }
        if (!baseline.isEmpty() && baselineOf.size() < runs.size()) {
            cautions.add(Words.count(runs.size() - baselineOf.size(), "run") + " had no baseline to be compared with.");
        }
        if (measures.contains(Outcomes.Fate.UNFINISHED.measure())) {
            cautions.add("Some leases had not finished when their run stopped. Waits and slowdowns leave them out.");
        }
        if (runs.stream().anyMatch(run -> run.warmUpEnd() > 0 && run.leases() == 0)) {
            cautions.add("In some runs no lease arrives after the warm-up.");
        }
        return cautions;
    }

    private boolean hasEqualRuns(Setting setting) {
        return setting.runs.stream()
                        .map(run -> runs.get(run).figures())
                        .distinct()
                        .count()
                == 1;
    }

    private boolean mixesOptions(Setting setting) {
        return setting.runs.stream()
                        .map(run -> {
                            Map<String, String> options =
                                    runs.get(run).description().decisiveOptions();
                            options.keySet()
                                    .removeIf(name -> name.endsWith(Variation.SEED) || name.endsWith("." + over));
                            return options;
                        })
                        .distinct()
                        .count()
                > 1;
    }
}
