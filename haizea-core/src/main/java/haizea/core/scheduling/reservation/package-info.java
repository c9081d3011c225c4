/** Plans the leases that have a promise: reservations, immediate and deadline leases. */
@NullMarked
package haizea.core.scheduling.reservation;

import org.jspecify.annotations.NullMarked;
