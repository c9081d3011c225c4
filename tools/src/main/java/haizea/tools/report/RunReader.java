package haizea.tools.report;

import haizea.core.accounting.LeaseRow;
import haizea.core.accounting.Step;
import haizea.core.lease.Nodes;
import haizea.formats.data.DataFileReader;
import haizea.formats.data.DataVisitor;
import haizea.formats.data.RunDescription;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a data file once, and works out the run's figures. */
final class RunReader implements DataVisitor {
    private static final String MEAN_UTILIZATION = "Mean CPU utilization";

    /** The file's own figures that the report works out again, because of the warm-up. */
    private static final List<String> WORKED_OUT =
            List.of("Mean waiting time", "Mean slowdown", MEAN_UTILIZATION, "all-best-effort");

    private final Outcomes outcomes = new Outcomes();
    private final Series.Builder utilization = new Series.Builder();
    private final Series.Builder queue = new Series.Builder();
    private final Map<String, Double> ownFigures = new LinkedHashMap<>();
    private final @Nullable Details details;

    private RunReader(boolean withDetails) {
        details = withDetails ? new Details() : null;
    }

    static RunResult read(Path file, WarmUp warmUp, boolean withDetails) {
        RunReader reader = new RunReader(withDetails);
        return reader.result(file, DataFileReader.read(file, reader), warmUp);
    }

    @Override
    public void sample(String counter, long time, double value) {
        switch (counter) {
            case "CPU utilization" -> utilization.add(time, 100 * value);
            case "Queue size" -> queue.add(time, value);
            default -> {}
        }
    }

    @Override
    public void runFigure(String name, double value) {
        ownFigures.put(name, value);
    }

    @Override
    public void lease(LeaseRow row) {
        outcomes.add(row);
        if (details != null) {
            details.lease(row);
        }
    }

    @Override
    public void hosts(Nodes hosts) {
        if (details != null) {
            details.hosts(hosts);
        }
    }

    @Override
    public void vms(int lease, Nodes vms) {
        if (details != null) {
            details.vms(vms);
        }
    }

    @Override
    public void step(Step step) {
        if (details != null) {
            details.step(step);
        }
    }

    private RunResult result(Path file, RunDescription description, WarmUp warmUp) {
        Outcomes.Counted counted = outcomes.after(warmUp);
        Series used = utilization.build();
        Series queued = queue.build();
        long start = counted.warmUpEnd();
        Map<Measure, Double> figures = new LinkedHashMap<>();
        figures.put(new Measure("Mean wait", "s", true), counted.waits().mean());
        figures.put(new Measure("Mean slowdown", "", true), counted.slowdowns().mean());
        figures.put(
                new Measure("Utilisation", "%", true),
                start == 0 ? 100 * ownFigures.getOrDefault(MEAN_UTILIZATION, Double.NaN) : used.meanFrom(start));
        figures.put(new Measure("Best-effort end", "s", true), outcomes.bestEffortEnd());
        figures.put(new Measure("Median wait", "s", false), counted.waits().percentile(50));
        figures.put(
                new Measure("95th percentile of wait", "s", false),
                counted.waits().percentile(95));
        figures.put(new Measure("Longest wait", "s", false), counted.waits().percentile(100));
        figures.put(
                new Measure("95th percentile of slowdown", "", false),
                counted.slowdowns().percentile(95));
        figures.put(new Measure("Mean queue length", "", false), queued.meanFrom(start));
        for (Outcomes.Fate fate : Outcomes.Fate.values()) {
            figures.put(fate.measure(), (double) counted.fates().getOrDefault(fate, 0L));
        }
        ownFigures.keySet().removeAll(WORKED_OUT);
        ownFigures.forEach((name, value) -> figures.put(
                new Measure(warmUp.describe().isEmpty() ? name : name + ", with the warm-up", "", false), value));
        figures.values().removeIf(value -> !Double.isFinite(value));
        return new RunResult(
                file,
                description,
                start,
                figures,
                counted.waits().histogram(),
                counted.slowdowns().histogram(),
                details == null
                        ? ""
                        : details.pack(
                                description,
                                Math.max(outcomes.end(), Math.max(used.end(), queued.end())),
                                used,
                                queued));
    }
}
