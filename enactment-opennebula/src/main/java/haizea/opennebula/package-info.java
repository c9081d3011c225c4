/** Schedules OpenNebula's VMs by the {@code HAIZEA} attribute of their templates. */
@NullMarked
package haizea.opennebula;

import org.jspecify.annotations.NullMarked;
