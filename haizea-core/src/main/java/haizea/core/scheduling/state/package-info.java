/** The unfinished leases and the queue, and the drafts by which they change. */
@NullMarked
package haizea.core.scheduling.state;

import org.jspecify.annotations.NullMarked;
