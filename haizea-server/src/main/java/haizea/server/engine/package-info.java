/** Drives the scheduler on the real clock, from one thread, and stores what it decides. */
@NullMarked
package haizea.server.engine;

import org.jspecify.annotations.NullMarked;
