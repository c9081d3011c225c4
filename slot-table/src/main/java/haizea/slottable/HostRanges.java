package haizea.slottable;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The hosts' timelines. Neighbours with the same future form a range and share one timeline, so cost follows
 * fragmentation and not the size of the site. A range is known by its first host.
 *
 * <pre>
 * before   [0 . . . . . . 7]
 * reserve        [3 . 5]
 * after    [0 . 2][3 . 5][6 7]
 * </pre>
 */
final class HostRanges {
    private final int hosts;
    private final @Nullable Timeline[] timelines;
    private final int[] ends;
    private final BitSet firsts = new BitSet();
    private final TimeIndex firstChanges;

    /** The ranges that have room now for {@link #smallest}. Any other has none before its first change. */
    private final BitSet open = new BitSet();

    /** The least of each resource that any search has asked for. */
    private Resources smallest;

    private long steps;

    HostRanges(List<Group> groups) {
        int count = 0;
        for (Group group : groups) {
            count += group.count();
        }
        hosts = count;
        timelines = new Timeline[hosts];
        ends = new int[hosts];
        firstChanges = new TimeIndex(hosts);
        smallest = Group.total(groups);
        int first = 0;
        for (Group group : groups) {
            add(first, first + group.count(), new Timeline(group.each()));
            joinToPrevious(first);
            first += group.count();
        }
    }

    int hosts() {
        return hosts;
    }

    int rangeOf(int host) {
        return timelines[host] != null ? host : firsts.previousSetBit(host);
    }

    int end(int range) {
        return ends[range];
    }

    int size(int range) {
        return ends[range] - range;
    }

    long steps() {
        return steps;
    }

    Timeline timeline(int range) {
        steps++;
        return requireNonNull(timelines[range]);
    }

    void advanceTo(long now) {
        for (int range = firstChanges.nextDue(0, now); range < hosts; range = firstChanges.nextDue(range + 1, now)) {
            timeline(range).dropPast(now);
            index(range);
            joinToPrevious(ends[range]);
            joinToPrevious(range);
        }
    }

    /** As {@link Timeline#change}, on all hosts of the run. */
    boolean change(Run run, int sign, long start, long end) {
        splitAt(run.firstHost());
        splitAt(run.endHost());
        boolean fits = true;
        for (int range = run.firstHost(); range < run.endHost(); range = ends[range]) {
            fits &= timeline(range).change(run, sign, start, end);
            index(range);
        }
        joinToPrevious(run.endHost());
        joinToPrevious(run.firstHost());
        return fits;
    }

    void setOpen(int host, boolean isOpen) {
        splitAt(host);
        splitAt(host + 1);
        timeline(host).closed = !isOpen;
        index(host);
        joinToPrevious(host + 1);
        joinToPrevious(host);
    }

    /** Visits, in host order, every range that may have room for the shape at that time. */
    void forEachCandidate(Resources shape, long time, IntConsumer visitor) {
        if (!shape.covers(smallest)) {
            smallest = smallest.min(shape);
            for (int range = 0; range < hosts; range = ends[range]) {
                index(range);
            }
        }
        int nextOpen = nextOpen(0);
        int nextChanged = firstChanges.nextDue(0, time);
        for (int range = Math.min(nextOpen, nextChanged); range < hosts; range = Math.min(nextOpen, nextChanged)) {
            visitor.accept(range);
            if (range == nextOpen) {
                nextOpen = nextOpen(ends[range]);
            }
            if (range == nextChanged) {
                nextChanged = firstChanges.nextDue(ends[range], time);
            }
        }
    }

    private int nextOpen(int from) {
        int range = open.nextSetBit(from);
        return range < 0 ? TimeIndex.NONE : range;
    }

    private void add(int range, int end, Timeline timeline) {
        timelines[range] = timeline;
        ends[range] = end;
        firsts.set(range);
        index(range);
    }

    private void index(int range) {
        Timeline timeline = timeline(range);
        firstChanges.set(range, timeline.firstChange());
        open.set(range, timeline.roomNow(smallest) > 0);
    }

    private void splitAt(int host) {
        if (host < hosts && timelines[host] == null) {
            int range = rangeOf(host);
            add(host, ends[range], new Timeline(timeline(range)));
            ends[range] = host;
        }
    }

    private void joinToPrevious(int range) {
        if (range == 0 || range == hosts) {
            return;
        }
        int previous = rangeOf(range - 1);
        if (timeline(previous).sameAs(timeline(range))) {
            ends[previous] = ends[range];
            timelines[range] = null;
            firsts.clear(range);
            open.clear(range);
            firstChanges.set(range, NEVER);
        }
    }
}
