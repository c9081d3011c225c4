package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.PriorityQueue;

/**
 * Slides a window through time, once, and keeps count of the VMs that fit in it. A gap joins as the window enters it,
 * and is looked at again only when its room changes.
 */
final class FitSweep {
    /** What a gap adds to the count, until the window starts at {@code until}. */
    private record Share(Gap gap, long vms, long until) implements Comparable<Share> {
        @Override
        public int compareTo(Share other) {
            return Long.compare(until, other.until);
        }
    }

    private final HostRanges ranges;
    private final Resources shape;
    private final long seconds;
    private final PriorityQueue<Share> shares = new PriorityQueue<>();
    private final long latest;
    private long missing;

    FitSweep(HostRanges ranges, Group vms, long latest, long seconds) {
        this.latest = latest;
        this.ranges = ranges;
        this.shape = vms.each();
        this.seconds = Math.max(1, seconds);
        missing = vms.count();
    }

    long earliest(long from) {
        GapIndex.Cursor gaps = ranges.gapsFor(shape).lasting(seconds);
        for (long start = from;
                start <= latest && start != NEVER;
                start = Math.min(gaps.nextStart(start), nextChange())) {
            while (nextChange() <= start) {
                Share share = shares.remove();
                missing += share.vms;
                count(share.gap, start);
            }
            for (Gap gap = gaps.takeAt(start); gap != null && missing > 0; gap = gaps.takeAt(start)) {
                count(gap, start);
            }
            if (missing <= 0) {
                return start;
            }
        }
        return NEVER;
    }

    private long nextChange() {
        return shares.isEmpty() ? NEVER : shares.element().until;
    }

    private void count(Gap gap, long start) {
        if (gap.end < start + seconds) {
            return;
        }
        Timeline timeline = ranges.timeline(gap.range);
        int room = timeline.room(shape, start, start + seconds);
        long end = room == 0 ? gap.end : timeline.holdsUntil(shape, room, start, gap.end);
        long until = end == NEVER ? NEVER : end - seconds + 1;
        if (timeline.holdsWhenEmpty(shape, room + 1)) {
            until = Math.min(until, timeline.earliest(shape, room + 1, start, until, seconds));
        }
        long vms = (long) room * gap.range.size();
        missing -= vms;
        if (until != NEVER && until <= latest) {
            shares.add(new Share(gap, vms, until));
        }
    }
}
