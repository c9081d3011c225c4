/** Placement modules. The scheduler decides when a lease runs; these choose where, among hosts that have room. */
@NullMarked
package haizea.core.placement;

import org.jspecify.annotations.NullMarked;
