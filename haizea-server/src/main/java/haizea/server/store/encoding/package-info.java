/** The bytes of leases and batches in format 2. */
@NullMarked
package haizea.server.store.encoding;

import org.jspecify.annotations.NullMarked;
