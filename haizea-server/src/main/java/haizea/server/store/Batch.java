package haizea.server.store;

import haizea.core.lease.Lease;
import java.util.List;

/**
 * Changes that are stored together or not at all.
 *
 * @param epoch of its writer; see {@link LeaseStore#beginEpoch}
 * @param sequence one more than that of the batch before, across epochs and restarts
 * @param time the scheduler's, which the leases go by
 */
public record Batch(long epoch, long sequence, long time, List<Lease> leases, List<StoredRecord> records) {}
