package haizea.enactment;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;

/**
 * One VM, as an action needs to know it.
 *
 * @param number within its lease, from 0
 * @param hasRun whether its disks may hold work, so that they must not be made anew
 * @param resumes whether it should go on from what it saved
 */
public record Guest(String name, Lease lease, int number, String consolePassword, boolean hasRun, boolean resumes) {
    public Capacity size() {
        return lease.request().nodes().get(number);
    }
}
