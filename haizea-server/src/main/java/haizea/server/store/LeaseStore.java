package haizea.server.store;

import haizea.core.lease.Lease;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Where decisions are kept. One thread writes; any may read. A read that fails throws a {@link StoreException}. */
public interface LeaseStore extends Closeable {
    Snapshot snapshot();

    /** Any lease that was ever stored, finished or not. */
    Optional<Lease> find(int id);

    /** The finished leases that match, found through an index. */
    List<Lease> finished(LeaseQuery query);

    /** The leases that match, finished or not. */
    default List<Lease> select(LeaseQuery query) {
        // Read in this order, a lease that finishes meanwhile is in one of the two.
        List<Lease> live = query.asksForATime()
                ? List.of()
                : query.among(snapshot().live()).limit(query.limit()).toList();
        return query.merge(live, finished(query));
    }

    /**
     * The batches after this one, in order. A reader follows the store by adding them to a snapshot. If there is none
     * yet, this waits so long for one. It is empty if they are no longer kept: the reader then takes a new snapshot.
     */
    Optional<List<Batch>> batchesAfter(long sequence, Duration wait) throws InterruptedException;

    /** Deposes every earlier writer, and returns an epoch above that of any stored batch. */
    long beginEpoch();

    /** Whether there is room for new leases, beyond what is set aside for those that exist. */
    boolean hasRoom();

    /**
     * Stores the next batch durably.
     *
     * @param owed whether it only carries out what was promised, and so may use the space set aside
     * @throws IOException if nothing was stored; the writer may go on
     * @throws DeposedException if a later epoch has begun
     * @throws StoreException if it cannot be told whether the batch was stored
     */
    void append(Batch batch, boolean owed) throws IOException;
}
