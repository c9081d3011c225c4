/** Replays a workload through the scheduler on a simulated clock. */
@NullMarked
package haizea.sim;

import org.jspecify.annotations.NullMarked;
