/** The stages that a lease passes through as time goes by. */
@NullMarked
package haizea.core.scheduling.lifecycle;

import org.jspecify.annotations.NullMarked;
