package haizea.server.simulation.checks;

import haizea.core.lease.Lease;
import haizea.server.store.Batch;
import haizea.server.store.LeaseQuery;
import haizea.server.store.LeaseStore;
import haizea.server.store.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Shows the checkers each write to the real store. */
public class WatchedStore implements LeaseStore {
    private final LeaseStore store;
    private final List<Checker> checkers;

    public WatchedStore(LeaseStore store, List<Checker> checkers) {
        this.store = store;
        this.checkers = checkers;
    }

    @Override
    public void append(Batch batch, boolean owed) throws IOException {
        checkers.forEach(checker -> checker.writing(batch));
        try {
            store.append(batch, owed);
        } catch (IOException e) {
            checkers.forEach(checker -> checker.written(false));
            throw e;
        }
        checkers.forEach(checker -> checker.written(true));
    }

    @Override
    public Snapshot snapshot() {
        return store.snapshot();
    }

    @Override
    public Optional<Lease> find(int id) {
        return store.find(id);
    }

    @Override
    public List<Lease> finished(LeaseQuery query) {
        return store.finished(query);
    }

    @Override
    public Optional<List<Batch>> batchesAfter(long sequence, Duration wait) throws InterruptedException {
        return store.batchesAfter(sequence, wait);
    }

    @Override
    public long beginEpoch() {
        return store.beginEpoch();
    }

    @Override
    public boolean hasRoom() {
        return store.hasRoom();
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}
