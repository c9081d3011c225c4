/** Connects the engine to its hosts, simulated or real. */
@NullMarked
package haizea.server.hosts;

import org.jspecify.annotations.NullMarked;
