package haizea.core.lease;

/** Haizea's states, with the numbers that its clients read. */
public enum LeaseState {
    NEW(0, "New"),
    PENDING(1, "Pending"),
    REJECTED(2, "Rejected"),
    SCHEDULED(3, "Scheduled"),
    QUEUED(4, "Queued"),
    CANCELLED(5, "Cancelled"),
    PREPARING(6, "Preparing"),
    READY(7, "Ready"),
    ACTIVE(8, "Active"),
    SUSPENDING(9, "Suspending"),
    SUSPENDED_PENDING(10, "Suspended-Pending"),
    SUSPENDED_QUEUED(11, "Suspended-Queued"),
    SUSPENDED_SCHEDULED(12, "Suspended-Scheduled"),
    MIGRATING(13, "Migrating"),
    RESUMING(14, "Resuming"),
    RESUMED_READY(15, "Resumed-Ready"),
    DONE(16, "Done"),
    FAIL(17, "Fail"),
    REJECTED_BY_USER(18, "Rejected by user");

    private final int number;
    private final String label;

    LeaseState(int number, String label) {
        this.number = number;
        this.label = label;
    }

    public int number() {
        return number;
    }

    public String label() {
        return label;
    }

    public static LeaseState numbered(int number) {
        for (LeaseState state : values()) {
            if (state.number == number) {
                return state;
            }
        }
        throw new IllegalArgumentException("there is no such state");
    }
}
