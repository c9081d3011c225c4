package haizea.server.store;

import haizea.core.lease.Lease;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** For {@code persistence-file: none}: nothing outlives the process, and only the latest finished leases are kept. */
public final class MemoryStore implements LeaseStore {
    private static final int MOST_FINISHED = 100_000;

    private volatile Snapshot snapshot = Snapshot.EMPTY;

    @Override
    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public Optional<Lease> find(int id) {
        return snapshot.find(id);
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public void append(Collection<Lease> changed, Map<String, String> notes, long time, boolean owed) {
        Snapshot next = snapshot.with(changed, notes, time);
        while (next.finished().size() > MOST_FINISHED) {
            next = next.withFinished(next.finished().minusFirstEntry());
        }
        snapshot = next;
    }

    @Override
    public void close() {}
}
