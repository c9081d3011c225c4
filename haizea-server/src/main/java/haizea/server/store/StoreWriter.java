package haizea.server.store;

import haizea.core.lease.Lease;
import haizea.formats.records.RecordChanges;
import java.io.IOException;
import java.util.Collection;
import java.util.List;

/** Writes to a store in one epoch, and numbers the batches. One thread at a time. */
public final class StoreWriter {
    private final LeaseStore store;
    private final long epoch;

    /** Deposes every earlier writer. */
    public StoreWriter(LeaseStore store) {
        this.store = store;
        epoch = store.beginEpoch();
    }

    public LeaseStore store() {
        return store;
    }

    /** See {@link LeaseStore#append}. */
    public void append(Collection<Lease> leases, RecordChanges records, long time, boolean owed) throws IOException {
        store.append(
                new Batch(epoch, store.snapshot().sequence() + 1, time, List.copyOf(leases), StoredRecord.of(records)),
                owed);
    }
}
