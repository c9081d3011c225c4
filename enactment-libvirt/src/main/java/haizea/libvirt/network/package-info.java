/** The VMs' addresses, and the filters that isolate them. */
@NullMarked
package haizea.libvirt.network;

import org.jspecify.annotations.NullMarked;
