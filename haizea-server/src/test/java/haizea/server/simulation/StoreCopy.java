package haizea.server.simulation;

import haizea.core.lease.Lease;
import haizea.enactment.model.Stored;
import haizea.formats.records.RecordChanges;
import haizea.server.store.Batch;
import haizea.server.store.LeaseQuery;
import haizea.server.store.LeaseStore;
import haizea.server.store.RecordSet;
import haizea.server.store.StoredRecord;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.function.Uncheck;

/** What a backup holds. */
public record StoreCopy(SortedMap<Integer, Lease> leases, RecordSet records, long time) {
    static StoreCopy of(LeaseStore store) {
        RecordChanges mark = new RecordChanges().put(Stored.RESTORED, Stored.Restored.NONE_HEARD);
        return new StoreCopy(
                leasesOf(store),
                store.snapshot().records().with(StoredRecord.of(mark)),
                store.snapshot().time());
    }

    /** Finished or not. */
    public static SortedMap<Integer, Lease> leasesOf(LeaseStore store) {
        SortedMap<Integer, Lease> leases = new TreeMap<>();
        store.select(LeaseQuery.ALL).forEach(lease -> leases.put(lease.id(), lease));
        return leases;
    }

    /** The store must be new. */
    void writeTo(LeaseStore store) {
        Uncheck.run(() -> store.append(
                new Batch(store.beginEpoch(), 1, time, List.copyOf(leases.values()), records.toList()), true));
    }
}
