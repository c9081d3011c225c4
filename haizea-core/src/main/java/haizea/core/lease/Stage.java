package haizea.core.lease;

/** Where a lease stands in its plan. Users see the {@link LeaseState} that follows from it. */
public enum Stage {
    SUBMITTED,
    QUEUED,
    /** Its next slot is reserved and has not begun. */
    PLANNED,
    MIGRATING,
    RESUMING,
    RUNNING,
    SUSPENDING,
    /** Its VMs are shutting down, or being destroyed. */
    STOPPING,
    FINISHED;

    /** Whether its VMs are in their hosts' memory. */
    public boolean occupiesHosts() {
        return this == RESUMING || this == RUNNING || this == SUSPENDING || this == STOPPING;
    }

    /** The legal changes. A lease may also get a new plan within its stage. */
    public boolean mayBecome(Stage next) {
        boolean waits = next == QUEUED || next == PLANNED;
        return switch (this) {
            case SUBMITTED, STOPPING -> waits || next == FINISHED;
            case QUEUED, PLANNED -> next != SUBMITTED && next != SUSPENDING && next != STOPPING;
            case MIGRATING -> waits || next == RESUMING || next == FINISHED;
            case RESUMING -> next == RUNNING || next == SUSPENDING || next == STOPPING;
            case RUNNING -> next == SUSPENDING || next == STOPPING;
            case SUSPENDING -> waits || next == STOPPING;
            case FINISHED -> false;
        };
    }
}
