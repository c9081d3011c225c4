package haizea.server.store;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.pcollections.TreePMap;

/**
 * The leases as of one stored batch. It never changes, so readers and checkpoints never stop the writer.
 *
 * @param finished those that finished lately; older ones are found through the store
 * @param notes what else the server must remember, as text by key
 * @param time of the last batch, or 0
 */
public record Snapshot(
        TreePMap<Integer, Lease> live,
        TreePMap<Integer, Lease> finished,
        TreePMap<String, String> notes,
        int nextId,
        long time) {
    static final Snapshot EMPTY = new Snapshot(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), 1, 0);

    /** The notes whose keys begin so. */
    public SortedMap<String, String> notes(String prefix) {
        return notes.subMap(prefix, prefix + Character.MAX_VALUE);
    }

    Snapshot with(Collection<Lease> changed, Map<String, String> changedNotes, long newTime) {
        TreePMap<String, String> newNotes = notes;
        for (Map.Entry<String, String> note : changedNotes.entrySet()) {
            newNotes = note.getValue().isEmpty()
                    ? newNotes.minus(note.getKey())
                    : newNotes.plus(note.getKey(), note.getValue());
        }
        TreePMap<Integer, Lease> newLive = live;
        TreePMap<Integer, Lease> newFinished = finished;
        int newNextId = nextId;
        for (Lease lease : changed) {
            if (lease.stage() == Stage.FINISHED) {
                newLive = newLive.minus(lease.id());
                newFinished = newFinished.plus(lease.id(), lease);
            } else {
                newLive = newLive.plus(lease.id(), lease);
            }
            newNextId = Math.max(newNextId, lease.id() + 1);
        }
        return new Snapshot(newLive, newFinished, newNotes, newNextId, newTime);
    }

    Snapshot withFinished(TreePMap<Integer, Lease> kept) {
        return new Snapshot(live, kept, notes, nextId, time);
    }

    Optional<Lease> find(int id) {
        Lease lease = live.get(id);
        return Optional.ofNullable(lease != null ? lease : finished.get(id));
    }
}
