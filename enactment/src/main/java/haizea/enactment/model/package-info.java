/** What the supervisor knows of leases, VMs and hosts. */
@NullMarked
package haizea.enactment.model;

import org.jspecify.annotations.NullMarked;
