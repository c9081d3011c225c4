package haizea.tools.report;

import haizea.tools.cli.Table;
import haizea.tools.export.Csv;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A comparison as text. */
final class Tables {
    static final String CSV_COLUMNS = "measure,runs,mean,margin,change_percent,change_margin";

    private Tables() {}

    /** The main measures, for a terminal. */
    static void print(Comparison comparison, PrintWriter out) {
        List<Measure> measures =
                comparison.measures.stream().filter(Measure::isMain).toList();
        List<String> headings = new ArrayList<>(comparison.varied);
        headings.add("Runs");
        measures.forEach(measure -> headings.add(measure.heading()));
        Table table = new Table(headings.toArray(String[]::new));
        for (Comparison.Setting setting : comparison.settings) {
            List<String> cells = new ArrayList<>(setting.values());
            cells.add(Integer.toString(setting.runs().size()));
            for (Measure measure : measures) {
                cells.add(comparison
                                .estimate(setting, measure)
                                .map(Estimate::text)
                                .orElse("")
                        + comparison
                                .change(setting, measure)
                                .filter(change -> change.mean() != 0)
                                .map(change -> " (" + (change.mean() > 0 ? "+" : "") + change.text() + "%)")
                                .orElse(""));
            }
            table.add(cells.toArray());
        }
        table.print(out);
    }

    /** A row for each setting and measure. */
    static String csv(Comparison comparison) {
        StringWriter text = new StringWriter();
        Csv csv = new Csv(text);
        List<String> headings =
                new ArrayList<>(comparison.varied.stream().map(Csv::text).toList());
        headings.addAll(List.of(CSV_COLUMNS.split(",", 0)));
        csv.row(headings);
        for (Comparison.Setting setting : comparison.settings) {
            for (Measure measure : comparison.measures) {
                Optional<Estimate> estimate = comparison.estimate(setting, measure);
                List<String> cells =
                        new ArrayList<>(setting.values().stream().map(Csv::text).toList());
                cells.add(Csv.text(measure.heading()));
                cells.add(Integer.toString(estimate.map(Estimate::runs).orElse(0)));
                for (Optional<Estimate> each : List.of(estimate, comparison.change(setting, measure))) {
                    cells.add(Csv.number(each.map(Estimate::mean).orElse(Double.NaN)));
                    cells.add(Csv.number(each.map(Estimate::margin).orElse(Double.NaN)));
                }
                csv.row(cells);
            }
        }
        csv.flush();
        return text.toString();
    }
}
