package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Numbers of VMs that are gained, or lost, at given times. */
final class Tally {
    private record Entry(long time, long vms) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return Long.compare(time, other.time);
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    void add(long time, long vms) {
        entries.add(new Entry(time, vms));
    }

    /** When the running total reaches {@code vms}, or never. */
    long timeToReach(long vms) {
        Collections.sort(entries);
        long total = 0;
        for (Entry entry : entries) {
            total += entry.vms;
            if (total >= vms) {
                return entry.time;
            }
        }
        return NEVER;
    }
}
