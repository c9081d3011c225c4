package haizea.formats.data;

import haizea.core.accounting.LeaseRow;
import haizea.core.accounting.Step;
import haizea.core.lease.Nodes;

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

    /** With their CPU alone, in a file that records the schedule. */
    default void hosts(Nodes hosts) {}

    /** With their CPU alone, before the lease's steps. A lease without this record has VMs of one core. */
    default void vms(int lease, Nodes vms) {}

    default void step(Step step) {}
}
