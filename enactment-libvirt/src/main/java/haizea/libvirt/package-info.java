/** Runs VMs on hosts that libvirt manages. */
@NullMarked
package haizea.libvirt;

import org.jspecify.annotations.NullMarked;
