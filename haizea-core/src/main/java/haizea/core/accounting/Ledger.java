package haizea.core.accounting;

/** Where figures go. Times are seconds from the start of the run. */
public interface Ledger {
    /** Declares a counter, and returns its number. */
    int counter(String name, boolean timeWeighted);

    /** A counter's value from this time on. */
    void sample(int counter, long time, double value);

    /** The number of a per-lease column, which is declared on first use. */
    int column(String name);

    void leaseFigure(int lease, int column, double value);

    void leaseText(int lease, int column, String value);

    void runFigure(String name, double value);

    void lease(LeaseRow row);

    /** Declares that steps are recorded, even if there turn out to be none. */
    void recordsSchedule();

    void step(Step step);
}
