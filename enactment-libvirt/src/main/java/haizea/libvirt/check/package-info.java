/** What {@code haizea --check} tests on libvirt hosts. */
@NullMarked
package haizea.libvirt.check;

import org.jspecify.annotations.NullMarked;
