package haizea.server.store;

import haizea.core.lease.Lease;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Where decisions are kept. One thread writes; any may read. */
public interface LeaseStore extends Closeable {
    Snapshot snapshot();

    /** Any lease that was ever stored, finished or not. */
    Optional<Lease> find(int id) throws IOException;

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
