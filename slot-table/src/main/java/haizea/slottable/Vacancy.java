package haizea.slottable;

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

    public Vacancy part(int first, int count) {
        return count == hosts ? this : new Vacancy(first, count, vmsPerHost, tenants, lastChange, nextChange);
    }
}
