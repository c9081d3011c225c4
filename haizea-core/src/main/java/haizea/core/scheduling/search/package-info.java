/** Finds when and where a lease fits. It changes nothing. */
@NullMarked
package haizea.core.scheduling.search;

import org.jspecify.annotations.NullMarked;
