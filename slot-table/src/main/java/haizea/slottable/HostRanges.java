package haizea.slottable;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hosts' timelines. Neighbours with the same future form a range, so cost follows fragmentation and not the size of
 * the site.
 *
 * <pre>
 * before   [0 . . . . . . 7]
 * reserve        [3 . 5]
 * after    [0 . 2][3 . 5][6 7]
 * </pre>
 */
final class HostRanges {
    private final int hosts;

    /** With one more place, which stays empty, for what follows the last range. */
    private final @Nullable HostRange[] byFirstHost;

    private final BitSet firsts = new BitSet();
    private final TimeIndex firstChanges;
    private final GapIndex gaps = new GapIndex();
    private final List<HostRange> stale = new ArrayList<>();

    /** The least of each resource that any search has asked for. */
    private Resources smallest;

    private long steps;

    HostRanges(List<Group> groups) {
        int count = 0;
        for (Group group : groups) {
            count += group.count();
        }
        hosts = count;
        byFirstHost = new HostRange[hosts + 1];
        firstChanges = new TimeIndex(hosts);
        smallest = Group.total(groups);
        int first = 0;
        for (Group group : groups) {
            add(
                    new HostRange(first, first + group.count(), new Timeline(group.each())),
                    first == 0 ? null : of(first - 1));
            joinToPrevious(first);
            first += group.count();
        }
    }

    int hosts() {
        return hosts;
    }

    HostRange of(int host) {
        HostRange range = byFirstHost[host];
        return range != null ? range : requireNonNull(byFirstHost[firsts.previousSetBit(host)]);
    }

    long steps() {
        return steps;
    }

    Timeline timeline(HostRange range) {
        steps++;
        return range.timeline;
    }

    /** The index, up to date, for a search for this shape. It holds until the next change. */
    GapIndex gapsFor(Resources shape) {
        if (!shape.covers(smallest)) {
            smallest = smallest.min(shape);
            for (int host = 0; host < hosts; host = of(host).end) {
                changed(of(host));
            }
        }
        reindex();
        return gaps;
    }

    void advanceTo(long now) {
        for (int first = firstChanges.nextDue(0, now); first < hosts; first = firstChanges.nextDue(first + 1, now)) {
            HostRange range = of(first);
            timeline(range).dropPast(now);
            changed(range);
            joinToPrevious(range.end);
            joinToPrevious(first);
        }
        // Ranges that have gone would pile up if nobody searched.
        if (stale.size() > hosts) {
            reindex();
        }
    }

    /** As {@link Timeline#change}, on all hosts of the run. */
    boolean change(Run run, int sign, long start, long end) {
        splitAt(run.firstHost());
        splitAt(run.endHost());
        boolean fits = true;
        for (int host = run.firstHost(); host < run.endHost(); ) {
            HostRange range = of(host);
            fits &= timeline(range).change(run, sign, start, end);
            changed(range);
            host = range.end;
        }
        joinToPrevious(run.endHost());
        joinToPrevious(run.firstHost());
        return fits;
    }

    void setOpen(int host, boolean isOpen) {
        splitAt(host);
        splitAt(host + 1);
        timeline(of(host)).closed = !isOpen;
        changed(of(host));
        joinToPrevious(host + 1);
        joinToPrevious(host);
    }

    private void add(HostRange range, @Nullable HostRange previous) {
        byFirstHost[range.first] = range;
        firsts.set(range.first);
        range.previous = previous;
        link(range);
        changed(range);
    }

    private void link(HostRange range) {
        HostRange next = byFirstHost[range.end];
        if (next != null) {
            next.previous = range;
        }
    }

    private void changed(HostRange range) {
        firstChanges.set(range.first, range.timeline.firstChange());
        markStale(range);
    }

    private void resize(HostRange range, int end) {
        int size = range.size();
        range.end = end;
        if (Integer.highestOneBit(size) != Integer.highestOneBit(range.size())) {
            markStale(range);
        }
    }

    private void markStale(HostRange range) {
        if (!range.isStale) {
            range.isStale = true;
            stale.add(range);
        }
    }

    private void splitAt(int host) {
        if (host < hosts && byFirstHost[host] == null) {
            HostRange range = of(host);
            add(new HostRange(host, range.end, new Timeline(timeline(range))), range);
            resize(range, host);
        }
    }

    private void joinToPrevious(int first) {
        HostRange range = byFirstHost[first];
        HostRange previous = range == null ? null : range.previous;
        if (range != null && previous != null && timeline(previous).sameAs(range.timeline)) {
            resize(previous, range.end);
            link(previous);
            byFirstHost[first] = null;
            firsts.clear(first);
            range.end = first;
            firstChanges.set(first, NEVER);
            // Its key may be taken by a new range before the next search.
            range.forgetGaps(gaps);
        }
    }

    private void reindex() {
        for (int i = 0; i < stale.size(); i++) {
            HostRange range = stale.get(i);
            range.isStale = false;
            if (range.size() > 0) {
                steps += range.timeline.rows();
                range.indexGaps(smallest, gaps);
            }
        }
        stale.clear();
    }
}
