/** Drives the scheduler on the real clock, from one thread, and decides who may ask it what. */
@NullMarked
package haizea.server.engine;

import org.jspecify.annotations.NullMarked;
