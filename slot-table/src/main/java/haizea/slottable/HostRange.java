package haizea.slottable;

import org.jspecify.annotations.Nullable;

/** Neighbouring hosts with the same future. They share one timeline. */
final class HostRange {
    final int first;
    final Timeline timeline;
    int end;

    @Nullable
    HostRange previous;

    /** Whether its timeline has changed since its gaps were indexed. */
    boolean isStale;

    /** The first of its gaps in the index, from which the others follow. */
    private @Nullable Gap firstGap;

    HostRange(int first, int end, Timeline timeline) {
        this.first = first;
        this.end = end;
        this.timeline = timeline;
    }

    int size() {
        return end - first;
    }

    /** Brings the index in line with the timeline. Gaps that have not changed stay where they are. */
    void indexGaps(Resources smallest, GapIndex index) {
        Gap old = firstGap;
        Gap last = null;
        firstGap = null;
        for (int row = timeline.nextRoom(timeline.firstRow(), smallest); row != Timeline.NO_ROW; ) {
            int after = timeline.nextLack(row, smallest);
            long start = timeline.timeOf(row);
            long until = timeline.timeOf(after);
            int tenants = timeline.tenants(row);
            Gap gap = null;
            for (; old != null && old.start <= start; old = old.later) {
                if (old.isStill(start, until, tenants)) {
                    gap = old;
                } else {
                    index.remove(old);
                }
            }
            if (gap == null) {
                gap = new Gap(start, until, tenants, this);
                index.add(gap);
            }
            gap.later = null;
            if (last == null) {
                firstGap = gap;
            } else {
                last.later = gap;
            }
            last = gap;
            row = timeline.nextRoom(after, smallest);
        }
        remove(old, index);
    }

    void forgetGaps(GapIndex index) {
        remove(firstGap, index);
        firstGap = null;
    }

    private static void remove(@Nullable Gap first, GapIndex index) {
        for (Gap gap = first; gap != null; gap = gap.later) {
            index.remove(gap);
        }
    }
}
