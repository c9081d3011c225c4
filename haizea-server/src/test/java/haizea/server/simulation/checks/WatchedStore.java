package haizea.server.simulation.checks;

import haizea.core.lease.Lease;
import haizea.server.store.LeaseStore;
import haizea.server.store.Snapshot;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** Shows the checkers each write to the real store. */
public class WatchedStore implements LeaseStore {
    private final LeaseStore store;
    private final List<Checker> checkers;

    public WatchedStore(LeaseStore store, List<Checker> checkers) {
        this.store = store;
        this.checkers = checkers;
    }

    @Override
    public void append(Collection<Lease> changed, Map<String, String> notes, long time, boolean owed)
            throws IOException {
        checkers.forEach(checker -> checker.writing(changed, notes));
        try {
            store.append(changed, notes, time, owed);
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
    public Optional<Lease> find(int id) throws IOException {
        return store.find(id);
    }

    @Override
    public SortedMap<Integer, Lease> between(int firstId, int lastId) throws IOException {
        return store.between(firstId, lastId);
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
