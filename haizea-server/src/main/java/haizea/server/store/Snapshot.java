package haizea.server.store;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import java.util.Optional;
import org.pcollections.TreePMap;

/**
 * The store as of one batch, whose epoch, sequence number and time it has. It never changes, so readers and
 * checkpoints never stop the writer.
 *
 * @param finished those that finished lately; older ones are found through the store
 */
public record Snapshot(
        long epoch,
        long sequence,
        long time,
        int nextId,
        TreePMap<Integer, Lease> live,
        FinishedLeases finished,
        RecordSet records) {
    public static final Snapshot EMPTY = empty(1);

    /** For a store whose earlier leases are all in its history. */
    public static Snapshot empty(int nextId) {
        return new Snapshot(0, 0, 0, nextId, TreePMap.empty(), FinishedLeases.NONE, RecordSet.EMPTY);
    }

    public Snapshot with(Batch batch) {
        TreePMap<Integer, Lease> newLive = live;
        FinishedLeases newFinished = finished;
        int newNextId = nextId;
        for (Lease lease : batch.leases()) {
            if (lease.stage() == Stage.FINISHED) {
                newLive = newLive.minus(lease.id());
                newFinished = newFinished.plus(lease);
            } else {
                newLive = newLive.plus(lease.id(), lease);
            }
            newNextId = Math.max(newNextId, lease.id() + 1);
        }
        return new Snapshot(
                batch.epoch(),
                batch.sequence(),
                batch.time(),
                newNextId,
                newLive,
                newFinished,
                records.with(batch.records()));
    }

    public Snapshot withFinished(FinishedLeases kept) {
        return new Snapshot(epoch, sequence, time, nextId, live, kept, records);
    }

    public Optional<Lease> find(int id) {
        Lease lease = live.get(id);
        return Optional.ofNullable(lease != null ? lease : finished.byId().get(id));
    }
}
