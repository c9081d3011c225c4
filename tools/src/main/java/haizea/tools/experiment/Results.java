package haizea.tools.experiment;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import haizea.tools.cli.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** An experiment's figures: for each variant and measure, one value for each seed. */
final class Results {
    private final String name;
    private final Map<String, Map<String, DoubleSummaryStatistics>> byMeasure = new LinkedHashMap<>();
    private final Set<String> variants = new LinkedHashSet<>();

    Results(String name) {
        this.name = name;
    }

    void add(String variant, String measure, double value) {
        variants.add(variant);
        byMeasure
                .computeIfAbsent(measure, unused -> new LinkedHashMap<>())
                .computeIfAbsent(variant, unused -> new DoubleSummaryStatistics())
                .accept(value);
    }

    void addFigures(String variant, Trial trial, String... figures) {
        for (String figure : figures) {
            add(variant, figure, trial.figure(figure));
        }
    }

    DoubleSummaryStatistics of(String variant, String measure) {
        return requireNonNull(requireNonNull(byMeasure.get(measure)).get(variant));
    }

    /** The means. */
    void print(PrintWriter out) {
        Table table = new Table(
                Stream.concat(Stream.of(name), byMeasure.keySet().stream()).toArray(String[]::new));
        for (String variant : variants) {
            table.add(Stream.concat(
                            Stream.of(variant),
                            byMeasure.keySet().stream()
                                    .map(measure -> rounded(of(variant, measure).getAverage())))
                    .toArray());
        }
        table.print(out);
        out.println();
        out.flush();
    }

    /** NAME.csv, and NAME.svg with a chart for each measure. */
    void save(Path folder) throws IOException {
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(folder.resolve(name + ".csv"))) {
            csv.writeRecord("variant", "measure", "mean", "least", "most", "runs");
            byMeasure.forEach((measure, values) -> values.forEach((variant, value) -> csv.writeRecord(
                    variant,
                    measure,
                    rounded(value.getAverage()),
                    rounded(value.getMin()),
                    rounded(value.getMax()),
                    Long.toString(value.getCount()))));
        }
        Files.writeString(folder.resolve(name + ".svg"), BarCharts.svg(byMeasure));
    }

    static String rounded(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value)
                        .round(new MathContext(4))
                        .stripTrailingZeros()
                        .toPlainString()
                : "";
    }
}
