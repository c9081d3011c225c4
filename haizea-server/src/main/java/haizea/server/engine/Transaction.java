package haizea.server.engine;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.Scheduler;
import haizea.server.store.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What an order may read and change. All that a batch of orders changes is stored as one record. */
public final class Transaction {
    private final Scheduler scheduler;
    private final Supplier<Snapshot> stored;
    private final Map<String, String> notes = new HashMap<>();
    private int nextId;

    Transaction(Scheduler scheduler, Supplier<Snapshot> stored, int nextId) {
        this.scheduler = scheduler;
        this.stored = stored;
        this.nextId = nextId;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public long now() {
        return scheduler.now();
    }

    /** The id that the next lease will get. */
    public int nextId() {
        return nextId;
    }

    /** Decides on a request, whose own id is ignored. */
    public Lease submit(LeaseRequest request) {
        return scheduler.submit(request.withId(nextId++));
    }

    public Optional<String> note(String key) {
        return Optional.ofNullable(notes.getOrDefault(key, stored.get().notes().get(key)))
                .filter(text -> !text.isEmpty());
    }

    /** An empty note is removed. */
    public void keep(String key, String text) {
        notes.put(key, text);
    }

    Map<String, String> unstoredNotes() {
        return notes;
    }
}
