package haizea.tools.report;

import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The labels of the runs, as the report shows them. */
final class Attributes {
    private static final String NONE = "None";
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?%?");

    private final List<RunResult> runs;

    /** For each attribute, each run's value. */
    private final Map<String, List<String>> columns = new LinkedHashMap<>();

    Attributes(List<RunResult> runs) {
        this.runs = runs;
        runs.stream()
                .flatMap(run -> run.description().attributes().keySet().stream())
                .distinct()
                .forEach(name -> columns.put(
                        name,
                        shortened(
                                name,
                                column(run -> run.description().attributes().getOrDefault(name, NONE)))));
        if (runs.stream().map(run -> run.description().attributes()).distinct().count() < runs.size()) {
            List<String> names = column(RunResult::name);
            columns.put(
                    "run",
                    countDistinct(names) == runs.size()
                            ? names
                            : column(run -> run.file().toString()));
        }
    }

    private List<String> column(Function<RunResult, String> value) {
        return runs.stream().map(value).toList();
    }

    /** Files lose their folders, unless that makes two alike. */
    private static List<String> shortened(String name, List<String> values) {
        List<String> names = values.stream()
                .map(value -> value.substring(value.lastIndexOf('/') + 1))
                .toList();
        return name.endsWith("file") && countDistinct(names) == countDistinct(values) ? names : values;
    }

    private static long countDistinct(List<String> values) {
        return values.stream().distinct().count();
    }

    List<String> names() {
        return List.copyOf(columns.keySet());
    }

    String of(int run, String name) {
        return columns.getOrDefault(name, List.of()).get(run);
    }

    /** Each once: none first, then numbers by size, then the rest by the alphabet. */
    List<String> values(String name) {
        List<String> values = new ArrayList<>(
                columns.getOrDefault(name, List.of()).stream().distinct().toList());
        values.sort(Comparator.comparing((String value) -> !value.equals(NONE))
                .thenComparing(value -> number(value).orElse(Double.POSITIVE_INFINITY))
                .thenComparing(String.CASE_INSENSITIVE_ORDER));
        return values;
    }

    static Optional<Double> number(String value) {
        return NUMBER.matcher(value).matches()
                ? Optional.of(new BigDecimal(value.replace("%", "")).doubleValue() / (value.endsWith("%") ? 100 : 1))
                : Optional.empty();
    }

    /** The one of these words that a flag means. */
    static String chosen(String flag, String word, List<String> known) {
        String found = known.contains(word)
                ? word
                : known.stream()
                        .filter(word.strip()::equalsIgnoreCase)
                        .findFirst()
                        .orElse(null);
        if (found == null) {
            throw new InputException("--" + flag + " has " + Words.quote(word) + ", but the runs have "
                    + (known.isEmpty()
                            ? "no attributes"
                            : String.join(", ", known.subList(0, Math.min(20, known.size())))));
        }
        return found;
    }
}
