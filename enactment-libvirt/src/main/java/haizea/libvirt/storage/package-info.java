/** The VMs' disks in the hosts' pools. */
@NullMarked
package haizea.libvirt.storage;

import org.jspecify.annotations.NullMarked;
