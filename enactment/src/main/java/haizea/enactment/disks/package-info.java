/** Finds, moves and deletes the VMs' disks and images. */
@NullMarked
package haizea.enactment.disks;

import org.jspecify.annotations.NullMarked;
