package haizea.core.scheduling.state;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import java.util.ArrayList;
import java.util.List;

/** The leases that have a next event, in the order in which those happen. At one instant, ends come before starts. */
public final class EventQueue {
    /** A live lease. The keys are copied so that the heap's comparisons stay within one object. */
    static final class Entry {
        Lease lease;
        int amongPreemptible;
        private long time;
        private long tieBreak;
        private int position = ABSENT;

        Entry(Lease lease) {
            this.lease = lease;
        }
    }

    private static final int ABSENT = -1;
    private static final long AFTER_ENDS = 1L << 62;

    private final List<Entry> heap = new ArrayList<>();

    public long nextTime() {
        return heap.isEmpty() ? NEVER : heap.get(0).time;
    }

    public Lease next() {
        return heap.get(0).lease;
    }

    /** Puts the entry where its lease now belongs, which may be nowhere. */
    void update(Entry entry) {
        entry.time = entry.lease.nextEvent();
        entry.tieBreak = entry.lease.arrival() + (entry.lease.stage().occupiesHosts() ? 0 : AFTER_ENDS);
        if (entry.time != NEVER) {
            if (entry.position == ABSENT) {
                entry.position = heap.size();
                heap.add(entry);
            }
            sift(entry, entry.position);
        } else if (entry.position != ABSENT) {
            Entry last = heap.remove(heap.size() - 1);
            if (entry.position < heap.size()) {
                sift(last, entry.position);
            }
            entry.position = ABSENT;
        }
    }

    private void sift(Entry entry, int from) {
        int at = from;
        while (at > 0 && precedes(entry, heap.get((at - 1) / 2))) {
            put(heap.get((at - 1) / 2), at);
            at = (at - 1) / 2;
        }
        for (int child = 2 * at + 1; child < heap.size(); child = 2 * at + 1) {
            if (child + 1 < heap.size() && precedes(heap.get(child + 1), heap.get(child))) {
                child++;
            }
            if (!precedes(heap.get(child), entry)) {
                break;
            }
            put(heap.get(child), at);
            at = child;
        }
        put(entry, at);
    }

    private void put(Entry entry, int position) {
        heap.set(position, entry);
        entry.position = position;
    }

    private static boolean precedes(Entry a, Entry b) {
        return a.time != b.time ? a.time < b.time : a.tieBreak < b.tieBreak;
    }
}
