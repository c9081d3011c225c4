package haizea.config.data;

import haizea.core.accounting.LeaseRow;
import haizea.core.accounting.Step;

/** Takes the records that it cares about from a data file, in the file's order. */
public interface DataVisitor {
    default void counter(String name, boolean timeWeighted) {}

    default void sample(String counter, long time, double value) {}

    default void column(String name) {}

    default void leaseFigure(int lease, String column, double value) {}

    default void leaseText(int lease, String column, String value) {}

    default void runFigure(String name, double value) {}

    default void lease(LeaseRow row) {}

    default void recordsSchedule() {}

    default void step(Step step) {}
}
