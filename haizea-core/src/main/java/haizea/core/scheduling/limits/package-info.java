/** Limits on what users may hold, and prices. */
@NullMarked
package haizea.core.scheduling.limits;

import org.jspecify.annotations.NullMarked;
