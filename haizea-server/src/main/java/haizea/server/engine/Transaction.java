package haizea.server.engine;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.Scheduler;
import haizea.enactment.model.Stored;
import haizea.server.store.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What an order may read and change. All that a batch of orders changes is stored as one record. */
public final class Transaction {
    private final Scheduler scheduler;
    private final Supplier<Snapshot> stored;
    private final Map<String, String> notes = new HashMap<>();
    private final List<Lease> confirmations = new ArrayList<>();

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

    /** The id that the next lease will get. After a restore, hosts may know of later ones than the store. */
    public int nextId() {
        return Math.max(nextId, note(Stored.LAST_ID).map(Integer::parseInt).orElse(0) + 1);
    }

    /** Decides on a request, whose own id is ignored. */
    public Lease submit(LeaseRequest request) {
        requireUnusedIds();
        nextId = nextId();
        return scheduler.submit(request.withId(nextId++));
    }

    /** After a restore, any host may have disks with ids that the store does not know. */
    public void requireUnusedIds() {
        note(Stored.RESTORED).ifPresent(unheard -> {
            throw new Refusal(
                    Refusal.Kind.UNAVAILABLE,
                    "a backup was restored, so new leases must wait until each host has answered or is marked as failed; not heard yet: "
                            + unheard);
        });
    }

    public Optional<String> note(String key) {
        return Optional.ofNullable(notes.getOrDefault(key, stored.get().notes().get(key)))
                .filter(text -> !text.isEmpty());
    }

    /** An empty note is removed. */
    public void keep(String key, String text) {
        notes.put(key, text);
    }

    /** Real VMs run where this value of their lease has them. */
    public void confirmRun(Lease seen) {
        confirmations.add(seen);
    }

    Map<String, String> unstoredNotes() {
        return notes;
    }

    List<Lease> unstoredConfirmations() {
        return confirmations;
    }

    boolean isEmpty() {
        return notes.isEmpty() && confirmations.isEmpty();
    }

    void clear() {
        notes.clear();
        confirmations.clear();
    }
}
