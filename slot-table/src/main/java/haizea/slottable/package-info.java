/** Capacity over time on a site's hosts. Knows nothing of leases and does no I/O. */
@NullMarked
package haizea.slottable;

import org.jspecify.annotations.NullMarked;
