package haizea.core.usage;

/** One user's past use as of a time, of which half is forgotten in each half-life. */
public record RecentUse(long asOf, ResourceSeconds use) {
    public static final RecentUse NONE = new RecentUse(0, ResourceSeconds.NONE);

    public RecentUse plus(ResourceSeconds more, long time, long halfLifeSeconds) {
        return time < asOf
                ? new RecentUse(time, more).plus(use, asOf, halfLifeSeconds)
                : new RecentUse(time, more.plus(use.amounts(), weightAt(time, halfLifeSeconds)));
    }

    /** The part of it that is still remembered then. */
    public double weightAt(long time, long halfLifeSeconds) {
        return time <= asOf ? 1 : StrictMath.pow(0.5, (double) (time - asOf) / (double) halfLifeSeconds);
    }
}
