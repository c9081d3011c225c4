package haizea.server.store;

import haizea.core.lease.Lease;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Where decisions are kept. One thread writes; any may read. */
public interface LeaseStore extends Closeable {
    Snapshot snapshot();

    /** Any lease that was ever stored, finished or not. */
    Optional<Lease> find(int id) throws IOException;

    /** Those with ids from one to another, finished or not. */
    default SortedMap<Integer, Lease> between(int firstId, int lastId) throws IOException {
        Snapshot snapshot = snapshot();
        SortedMap<Integer, Lease> leases = new TreeMap<>(snapshot.finished().subMap(firstId, true, lastId, true));
        leases.putAll(snapshot.live().subMap(firstId, true, lastId, true));
        return leases;
    }

    /** Whether there is room for new leases, beyond what is set aside for those that exist. */
    boolean hasRoom();

    /**
     * Stores all of the changes durably, or none.
     *
     * @param notes by key; an empty one is removed
     * @param owed whether they only carry out what was promised, and so may use the space set aside
     * @throws UncheckedIOException if it cannot be told which of the two happened
     */
    void append(Collection<Lease> changed, Map<String, String> notes, long time, boolean owed) throws IOException;
}
