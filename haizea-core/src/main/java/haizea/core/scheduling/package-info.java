/** The scheduler: a deterministic state machine with one writer, no clock and no I/O. */
@NullMarked
package haizea.core.scheduling;

import org.jspecify.annotations.NullMarked;
