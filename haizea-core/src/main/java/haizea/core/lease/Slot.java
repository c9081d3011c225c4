package haizea.core.lease;

import haizea.slottable.Interval;
import haizea.slottable.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One stay of a lease's VMs on their hosts, with its overheads.
 *
 * <pre>
 * migrationStart   start       runStart             runEnd                end
 *       |- migrate -|- resume -|------- run -------|- suspend or shut down -|
 *                   |--------------- the hosts are held --------------------|
 * </pre>
 */
public record Slot(
        Placement placement, long migrationStart, long start, long runStart, long runEnd, long end, Ending ending) {

    /** What happens after the run. */
    public enum Ending {
        /** The lease has had its time. */
        FINISH,
        /** The VMs are saved, to go on later. */
        SUSPEND,
        /** The resumption is given up before the run, so what was saved still holds. */
        RETREAT,
        /** The VMs are stopped, and the lease starts over. */
        RESTART,
        /** The VMs are stopped for good, before their time. */
        ABORT
    }

    public Slot {
        if (migrationStart > start || start > runStart || runStart > runEnd || runEnd > end) {
            throw new IllegalArgumentException(
                    "Times out of order: " + List.of(migrationStart, start, runStart, runEnd, end));
        }
    }

    public Interval held() {
        return new Interval(start, end);
    }

    public long runSeconds() {
        return runEnd - runStart;
    }

    /** The same beginning with another ending. Stopping before the run begins cuts the resumption short. */
    public Slot endingWith(Ending newEnding, long newRunEnd, long newEnd) {
        return new Slot(placement, migrationStart, start, Math.min(runStart, newRunEnd), newRunEnd, newEnd, newEnding);
    }

    Slot on(Placement other) {
        return new Slot(other, migrationStart, start, runStart, runEnd, end, ending);
    }

    public Slot shiftedBy(long seconds) {
        return new Slot(
                placement,
                migrationStart + seconds,
                start + seconds,
                runStart + seconds,
                runEnd + seconds,
                end + seconds,
                ending);
    }

    // Written out for the same reason as in NodeSet.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Slot slot
                && migrationStart == slot.migrationStart
                && start == slot.start
                && runStart == slot.runStart
                && runEnd == slot.runEnd
                && end == slot.end
                && ending == slot.ending
                && placement.equals(slot.placement);
    }

    @Override
    public int hashCode() {
        return 31 * placement.hashCode() + Long.hashCode(start);
    }
}
