/** Plans the queue of best-effort leases. */
@NullMarked
package haizea.core.scheduling.besteffort;

import org.jspecify.annotations.NullMarked;
