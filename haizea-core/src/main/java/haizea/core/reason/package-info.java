/** Why a lease was refused, failed or waits. */
@NullMarked
package haizea.core.reason;

import org.jspecify.annotations.NullMarked;
