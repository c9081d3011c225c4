/** Moves preemptible leases out of the way. */
@NullMarked
package haizea.core.scheduling.preemption;

import org.jspecify.annotations.NullMarked;
