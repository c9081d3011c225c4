package haizea.core.scheduling.search;

/**
 * Bounds the effort of a search that could be long, in steps of the slot table, so that runs repeat. Each round earns
 * some steps and what is not spent is saved: a rare hard round gets plenty, and the total stays linear.
 */
public final class SearchBudget {
    private final long earned;
    private final long mostAtOnce;
    private final long mostSaved;
    private long saved;

    public SearchBudget(long earned, long mostAtOnce, long mostSaved) {
        this.earned = earned;
        this.mostAtOnce = mostAtOnce;
        this.mostSaved = mostSaved;
        saved = mostSaved;
    }

    /** Begins a round, and returns the steps that it may take. */
    public long nextRound() {
        saved = Math.min(mostSaved, saved + earned);
        return Math.max(0, Math.min(mostAtOnce, saved));
    }

    public void spend(long steps) {
        saved = Math.max(-mostAtOnce, saved - steps);
    }
}
