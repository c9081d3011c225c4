/** What every store offers: batches of leases and typed records, snapshots of them, and queries. */
@NullMarked
package haizea.server.store;

import org.jspecify.annotations.NullMarked;
