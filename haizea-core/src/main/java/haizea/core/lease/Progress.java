package haizea.core.lease;

import static haizea.slottable.Interval.NEVER;

import haizea.slottable.Placement;
import org.jspecify.annotations.Nullable;

/**
 * The work that counts so far. A run is added when it stops.
 *
 * @param firstStart when the first run that counts began, or {@link Interval#NEVER}
 * @param savedOn the hosts that hold the VMs' memory, from a suspension until the next slot ends
 */
public record Progress(
        long ranSeconds,
        long firstStart,
        long lastEnd,
        @Nullable Placement savedOn) {
    public static final Progress NONE = new Progress(0, NEVER, NEVER, null);

    public boolean hasRun() {
        return firstStart != NEVER;
    }

    public Progress afterRun(long start, long end) {
        return end == start ? this : new Progress(ranSeconds + end - start, Math.min(firstStart, start), end, savedOn);
    }

    public Progress shiftedBy(long seconds) {
        return hasRun() ? new Progress(ranSeconds, firstStart + seconds, lastEnd + seconds, savedOn) : this;
    }

    public Progress withSavedOn(@Nullable Placement placement) {
        return new Progress(ranSeconds, firstStart, lastEnd, placement);
    }
}
