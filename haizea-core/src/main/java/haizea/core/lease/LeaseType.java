package haizea.core.lease;

public enum LeaseType {
    /** Queued, and run when it can be. */
    BEST_EFFORT("Best-effort"),
    /** Starts at an exact time and is never interrupted, or is rejected. */
    ADVANCE_RESERVATION("AR"),
    /** Starts at once for its whole duration, or is rejected. */
    IMMEDIATE("Immediate"),
    /** Gets its duration between a start and a deadline, or is rejected. */
    DEADLINE("Deadline");

    private final String label;

    LeaseType(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
