package haizea.core.accounting;

import haizea.core.lease.Nodes;

/** Where figures go; what a ledger does not override is dropped. Times are seconds from the start of the run. */
public interface Ledger {
    /** Declares a counter, and returns its number. */
    default int counter(String name, boolean timeWeighted) {
        return 0;
    }

    /** A counter's value from this time on. */
    default void sample(int counter, long time, double value) {}

    /** The number of a per-lease column, which is declared on first use. */
    default int column(String name) {
        return 0;
    }

    default void leaseFigure(int lease, int column, double value) {}

    default void leaseText(int lease, int column, String value) {}

    default void runFigure(String name, double value) {}

    default void lease(LeaseRow row) {}

    /** Declares that steps are recorded, even if there turn out to be none. */
    default void recordsSchedule() {}

    /** The hosts that steps refer to, at the start and whenever they change. */
    default void hosts(Nodes hosts) {}

    /** The VMs of the lease whose steps come next. */
    default void vms(int lease, Nodes vms) {}

    default void step(Step step) {}
}
