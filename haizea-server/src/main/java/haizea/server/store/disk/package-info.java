/** The embedded store: a journal for recent batches, and MapDB files for checkpoints and history. */
@NullMarked
package haizea.server.store.disk;

import org.jspecify.annotations.NullMarked;
