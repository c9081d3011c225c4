/** Keeps leases across restarts: a journal for recent changes, and MapDB files for checkpoints and history. */
@NullMarked
package haizea.server.store;

import org.jspecify.annotations.NullMarked;
