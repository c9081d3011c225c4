package haizea.tools.export;

import haizea.formats.data.DataFileReader;
import haizea.formats.data.DataVisitor;
import haizea.formats.data.RunDescription;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A data file that has been read through once, so that it is known to be whole before any of it is printed. */
final class DataFile {
    private final Path path;
    private final RunDescription run;
    private final Map<String, Boolean> counters = new LinkedHashMap<>();
    private final List<String> columns = new ArrayList<>();
    private final Map<String, Double> figures = new LinkedHashMap<>();
    private boolean hasSchedule;

    DataFile(Path path) {
        this.path = path;
        run = DataFileReader.read(path, new DataVisitor() {
            @Override
            public void counter(String name, boolean timeWeighted) {
                counters.put(name, timeWeighted);
            }

            @Override
            public void column(String name) {
                columns.add(name);
            }

            @Override
            public void runFigure(String name, double value) {
                figures.put(name, value);
            }

            @Override
            public void recordsSchedule() {
                hasSchedule = true;
            }
        });
    }

    /** Each counter's name, and whether it is time-weighted. */
    Map<String, Boolean> counters() {
        return counters;
    }

    RunDescription run() {
        return run;
    }

    List<String> columns() {
        return columns;
    }

    Map<String, Double> figures() {
        return figures;
    }

    boolean hasSchedule() {
        return hasSchedule;
    }

    void visit(DataVisitor visitor) {
        DataFileReader.read(path, visitor);
    }

    InputException problem(String problem) {
        return new InputException(new Place(path, 0), problem);
    }
}
