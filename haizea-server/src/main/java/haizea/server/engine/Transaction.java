package haizea.server.engine;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.Scheduler;
import haizea.enactment.model.Stored;
import haizea.formats.records.Counter;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.server.store.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What an order may read and change. All that a batch of orders changes is stored in one write. */
public final class Transaction {
    private final Scheduler scheduler;
    private final Supplier<Snapshot> stored;
    private RecordChanges records = new RecordChanges();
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
        return Math.max(nextId, (int) Counter.of(get(Stored.LAST_LEASE)) + 1);
    }

    /** Decides on a request, whose own id is ignored. */
    public Lease submit(LeaseRequest request) {
        return submitAll(List.of(request), false).get(0);
    }

    /** As {@link Scheduler#submitAll}. The leases get ids that follow each other, unless none is made. */
    public List<Lease> submitAll(List<LeaseRequest> requests, boolean needsAll) {
        requireUnusedIds();
        int first = nextId();
        // An id that a plug-in's fault has been logged under is not used again.
        nextId = first + requests.size();
        List<Lease> decisions = scheduler.submitAll(
                IntStream.range(0, requests.size())
                        .mapToObj(n -> requests.get(n).withId(first + n))
                        .toList(),
                needsAll);
        if (needsAll && decisions.stream().anyMatch(lease -> lease.outcome() != null)) {
            nextId = first;
        }
        return decisions;
    }

    /** After a restore, any host may have disks with ids that the store does not know. */
    public void requireUnusedIds() {
        get(Stored.RESTORED).ifPresent(restored -> {
            throw new Refusal(
                    Refusal.Kind.UNAVAILABLE,
                    "a backup was restored, so new leases must wait until each host has answered or is marked as failed; not heard yet: "
                            + (restored.unheard().isEmpty() ? "all" : String.join(", ", restored.unheard())));
        });
    }

    /** With the changes that are yet to be stored. */
    public <V> Optional<V> get(RecordKey<V> key) {
        return records.get(key, stored.get().records());
    }

    /** What is added to these is stored with the batch. */
    public RecordChanges records() {
        return records;
    }

    /** Real VMs run where this value of their lease has them. */
    public void confirmRun(Lease seen) {
        confirmations.add(seen);
    }

    List<Lease> unstoredConfirmations() {
        return confirmations;
    }

    boolean isEmpty() {
        return records.isEmpty() && confirmations.isEmpty();
    }

    void clear() {
        records = new RecordChanges();
        confirmations.clear();
    }
}
