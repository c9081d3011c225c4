/** Mends plans after restarts, failures, maintenance and what real hosts did. */
@NullMarked
package haizea.core.scheduling.repair;

import org.jspecify.annotations.NullMarked;
