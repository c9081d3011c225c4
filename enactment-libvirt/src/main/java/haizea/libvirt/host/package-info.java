/** What is known of each host: its connection, processor and devices, and how its guests stopped. */
@NullMarked
package haizea.libvirt.host;

import org.jspecify.annotations.NullMarked;
