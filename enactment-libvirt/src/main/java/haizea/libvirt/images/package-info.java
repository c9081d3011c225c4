/** The images on the server. */
@NullMarked
package haizea.libvirt.images;

import org.jspecify.annotations.NullMarked;
