package haizea.tools.export;

import haizea.formats.data.DataVisitor;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Haizea's three tables. Each begins with the runs' attributes, and has the columns of all the files. */
final class RunTables {
    private final List<DataFile> files;
    private final Csv csv;
    private final List<String> attributes;

    RunTables(List<DataFile> files, Csv csv) {
        this.files = files;
        this.csv = csv;
        attributes = union(file -> file.run().attributes().keySet());
    }

    void perRun() {
        List<String> figures = union(file -> file.figures().keySet());
        header(figures);
        for (DataFile file : files) {
            row(
                    file,
                    figures.stream()
                            .map(name -> Csv.number(file.figures().getOrDefault(name, Double.NaN)))
                            .toList());
        }
    }

    void perLease() {
        List<String> columns = new ArrayList<>(List.of("lease_id"));
        columns.addAll(union(DataFile::columns));
        header(columns);
        for (DataFile file : files) {
            SortedMap<Integer, Map<String, String>> leases = new TreeMap<>();
            file.visit(new DataVisitor() {
                @Override
                public void leaseFigure(int lease, String column, double value) {
                    leaseText(lease, column, Csv.number(value));
                }

                @Override
                public void leaseText(int lease, String column, String value) {
                    leases.computeIfAbsent(lease, id -> new HashMap<>(Map.of("lease_id", id.toString())))
                            .put(column, Csv.text(value));
                }
            });
            leases.values()
                    .forEach(cells -> row(
                            file,
                            columns.stream()
                                    .map(name -> cells.getOrDefault(name, ""))
                                    .toList()));
        }
    }

    void counter(String wanted) {
        String name = files.get(0).counters().keySet().stream()
                .filter(wanted::equalsIgnoreCase)
                .findFirst()
                .orElse(wanted);
        for (DataFile file : files) {
            if (!file.counters().containsKey(name)) {
                throw file.problem(
                        (name.isEmpty() ? "give --counter" : "there is no counter " + Words.quote(name)) + "; it has "
                                + (file.counters().isEmpty()
                                        ? "none"
                                        : String.join(", ", file.counters().keySet())));
            }
        }
        boolean averaged = files.get(0).counters().getOrDefault(name, false);
        header(averaged ? List.of("time", "value", "average") : List.of("time", "value"));
        for (DataFile file : files) {
            file.visit(new DataVisitor() {
                private long lastTime;
                private double lastValue;
                private double area;

                @Override
                public void sample(String counter, long time, double value) {
                    if (counter.equals(name)) {
                        area += lastValue * (double) (time - lastTime);
                        lastTime = time;
                        lastValue = value;
                        String average = Csv.number(time == 0 ? value : area / (double) time);
                        row(
                                file,
                                List.of(Long.toString(time), Csv.number(value), average)
                                        .subList(0, averaged ? 3 : 2));
                    }
                }
            });
        }
    }

    private List<String> union(Function<DataFile, Collection<String>> names) {
        return files.stream()
                .flatMap(file -> names.apply(file).stream())
                .distinct()
                .toList();
    }

    private void header(List<String> columns) {
        csv.row(Stream.concat(attributes.stream(), columns.stream())
                .map(Csv::text)
                .toList());
    }

    private void row(DataFile file, List<String> cells) {
        List<String> row = new ArrayList<>();
        for (String attribute : attributes) {
            row.add(Csv.text(file.run().attributes().getOrDefault(attribute, "")));
        }
        row.addAll(cells);
        csv.row(row);
    }
}
