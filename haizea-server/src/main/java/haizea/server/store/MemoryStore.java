package haizea.server.store;

import haizea.core.lease.Lease;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** For {@code persistence-file: none}: nothing outlives the process, and only the latest finished leases are kept. */
public final class MemoryStore implements LeaseStore {
    private static final int MOST_FINISHED = 100_000;

    private final BatchLog log = new BatchLog(Snapshot.EMPTY);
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
    public List<Lease> finished(LeaseQuery query) {
        return snapshot.finished().select(query);
    }

    @Override
    public Optional<List<Batch>> batchesAfter(long sequence, Duration wait) throws InterruptedException {
        return log.after(sequence, wait);
    }

    @Override
    public synchronized long beginEpoch() {
        return log.beginEpoch();
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public synchronized void append(Batch batch, boolean owed) {
        log.requireNext(batch);
        Snapshot next = snapshot.with(batch);
        while (next.finished().byId().size() > MOST_FINISHED) {
            next = next.withFinished(next.finished().minusFirst());
        }
        snapshot = next;
        log.add(batch);
    }

    @Override
    public void close() {}
}
