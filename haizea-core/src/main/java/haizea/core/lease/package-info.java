/** What a lease is, as immutable values. Times are whole seconds on the caller's clock. */
@NullMarked
package haizea.core.lease;

import org.jspecify.annotations.NullMarked;
