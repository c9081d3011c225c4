/** Keeps the supervisor's knowledge in the store, and catches up after a restore. */
@NullMarked
package haizea.enactment.store;

import org.jspecify.annotations.NullMarked;
