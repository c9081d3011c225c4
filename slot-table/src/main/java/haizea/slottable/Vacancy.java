package haizea.slottable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Consecutive hosts that each have room for the same number of VMs throughout a window.
 *
 * @param tenants how many reservations each host carries when the window starts
 * @param lastChange when the hosts' load last changes up to the window's start; now at the earliest
 * @param nextChange when it first changes from the window's end on, or {@link Interval#NEVER}
 */
public record Vacancy(int firstHost, int hosts, int vmsPerHost, int tenants, long lastChange, long nextChange) {
    public long vms() {
        return (long) hosts * vmsPerHost;
    }

    /** The parts of the vacancies that are in the set of hosts, or those that are not, in the same order. */
    public static List<Vacancy> within(BitSet set, boolean inside, List<Vacancy> vacancies) {
        List<Vacancy> parts = new ArrayList<>(vacancies.size());
        for (Vacancy vacancy : vacancies) {
            int end = vacancy.firstHost + vacancy.hosts;
            for (int host = vacancy.firstHost; host < end; ) {
                boolean member = set.get(host);
                int next = host + 1 == end ? end : member ? set.nextClearBit(host) : set.nextSetBit(host);
                next = next < 0 ? end : Math.min(next, end);
                if (member == inside) {
                    parts.add(vacancy.part(host, next - host));
                }
                host = next;
            }
        }
        return parts;
    }

    public Vacancy part(int first, int count) {
        return count == hosts ? this : new Vacancy(first, count, vmsPerHost, tenants, lastChange, nextChange);
    }
}
