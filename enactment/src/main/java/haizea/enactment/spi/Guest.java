package haizea.enactment.spi;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;

/**
 * One VM, as an action needs to know it.
 *
 * @param number within its lease, from 0
 * @param consolePassword for a boot; a VM that resumes or migrates keeps the one that it has
 * @param hasRun whether its disks may hold work, so that they must not be made anew
 * @param resumes whether it should go on from what it saved
 */
public record Guest(String name, Lease lease, int number, String consolePassword, boolean hasRun, boolean resumes) {
    /** Only a lease of like VMs can shrink, so one that it has dropped is like its last. */
    public Capacity size() {
        Nodes nodes = lease.request().nodes();
        return nodes.get(Math.min(number, nodes.count() - 1));
    }
}
