/** Planned transfers of images, and the hosts' caches. */
@NullMarked
package haizea.core.scheduling.images;

import org.jspecify.annotations.NullMarked;
