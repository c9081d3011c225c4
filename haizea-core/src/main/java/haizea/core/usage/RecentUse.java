package haizea.core.usage;

/** One user's past use as of a time, of which half is forgotten in each half-life. */
public record RecentUse(long asOf, ResourceSeconds use) {
    public static final RecentUse NONE = new RecentUse(0, ResourceSeconds.NONE);

    public RecentUse plus(ResourceSeconds more, long time, long halfLifeSeconds) {
        long latest = Math.max(asOf, time);
        return new RecentUse(
                latest, at(latest, halfLifeSeconds).plus(new RecentUse(time, more).at(latest, halfLifeSeconds)));
    }

    public ResourceSeconds at(long time, long halfLifeSeconds) {
        return time <= asOf ? use : use.times(StrictMath.pow(0.5, (double) (time - asOf) / (double) halfLifeSeconds));
    }
}
