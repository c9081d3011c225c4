package haizea.core.scheduling.search;

/**
 * Bounds the effort of a search that could be long, in steps of the slot table, so that runs repeat. Each round adds
 * some steps, and unused ones carry over: a rare hard round gets plenty, and the total stays linear.
 */
public final class SearchBudget {
    private final long addedEachRound;
    private final long mostAtOnce;
    private final long mostSaved;
    private long saved;

    public SearchBudget(long addedEachRound, long mostAtOnce, long mostSaved) {
        this.addedEachRound = addedEachRound;
        this.mostAtOnce = mostAtOnce;
        this.mostSaved = mostSaved;
        saved = mostSaved;
    }

    /** Begins a round, and returns the steps that it may take. */
    public long nextRound() {
        saved = Math.min(mostSaved, saved + addedEachRound);
        return Math.max(0, Math.min(mostAtOnce, saved));
    }

    public void spend(long steps) {
        saved = Math.max(-mostAtOnce, saved - steps);
    }
}
