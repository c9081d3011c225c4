package haizea.core.scheduling;

/**
 * Bounds the effort of a search that could be long, in steps of the slot table, so that runs repeat. Each round earns
 * some steps and what is not spent is saved: a rare hard round gets plenty, and the total stays linear.
 */
final class Ration {
    private final long earned;
    private final long mostAtOnce;
    private final long mostSaved;
    private long saved;

    Ration(long earned, long mostAtOnce, long mostSaved) {
        this.earned = earned;
        this.mostAtOnce = mostAtOnce;
        this.mostSaved = mostSaved;
        saved = mostSaved;
    }

    /** Begins a round, and returns the steps that it may take. */
    long nextRound() {
        saved = Math.min(mostSaved, saved + earned);
        return Math.max(0, Math.min(mostAtOnce, saved));
    }

    void spend(long steps) {
        saved = Math.max(-mostAtOnce, saved - steps);
    }
}
