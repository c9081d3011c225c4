package haizea.core.scheduling.besteffort;

import haizea.core.lease.Lease;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import haizea.slottable.Vacancy;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the planned leases that are next on given hosts. */
final class Successors {
    private record Start(long time, int firstHost, long arrival) implements Comparable<Start> {
        @Override
        public int compareTo(Start other) {
            if (time != other.time) {
                return Long.compare(time, other.time);
            }
            return firstHost != other.firstHost
                    ? Integer.compare(firstHost, other.firstHost)
                    : Long.compare(arrival, other.arrival);
        }
    }

    private final SlotTable table;
    private final NavigableMap<Start, Lease> byStart = new TreeMap<>();

    Successors(SlotTable table) {
        this.table = table;
    }

    void add(Lease lease) {
        lease.slot().placement().runs().forEach(run -> byStart.put(startOf(lease, run), lease));
    }

    void remove(Lease lease) {
        lease.slot().placement().runs().forEach(run -> byStart.remove(startOf(lease, run)));
    }

    /** Adds, by arrival, a lease for each range of these hosts that is free until a lease starts. */
    void find(Placement hosts, SortedMap<Long, Lease> found) {
        for (Run run : hosts.runs()) {
            for (Vacancy vacancy : table.hosts().vacanciesUnder(run, new Interval(table.now(), table.now() + 1))) {
                Map.Entry<Start, Lease> next =
                        byStart.floorEntry(new Start(vacancy.nextChange(), vacancy.firstHost(), Long.MAX_VALUE));
                if (next != null && next.getKey().time == vacancy.nextChange()) {
                    found.put(next.getKey().arrival, next.getValue());
                }
            }
        }
    }

    private static Start startOf(Lease lease, Run run) {
        return new Start(lease.slot().start(), run.firstHost(), lease.arrival());
    }
}
