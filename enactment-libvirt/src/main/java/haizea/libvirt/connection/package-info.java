/** Calls into one host's libvirt daemon and its storage pool. */
@NullMarked
package haizea.libvirt.connection;

import org.jspecify.annotations.NullMarked;
