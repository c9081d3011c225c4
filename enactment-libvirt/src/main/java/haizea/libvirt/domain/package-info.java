/** A VM's domain XML, and the seed that cloud-init reads. */
@NullMarked
package haizea.libvirt.domain;

import org.jspecify.annotations.NullMarked;
