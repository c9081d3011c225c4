package haizea.core.scheduling;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.slottable.OverbookingException;
import haizea.slottable.SlotTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The unfinished leases with their indexes. Every change to a lease passes through here, and on to the listener. */
final class LeaseBook {
    private final SlotTable table;
    private final WaitQueue queue;
    private final LeaseListener listener;
    private final Agenda agenda = new Agenda();
    private final Map<Integer, Agenda.Entry> live = new HashMap<>();

    /** By arrival: the best-effort leases whose slot would be better if room came free. */
    private final NavigableMap<Long, Lease> improvable = new TreeMap<>();

    private final Set<Agenda.Entry> preemptible = new LinkedHashSet<>();
    private int futureReservations;

    LeaseBook(SlotTable table, WaitQueue queue, LeaseListener listener) {
        this.table = table;
        this.queue = queue;
        this.listener = listener;
    }

    @Nullable
    Lease find(int id) {
        Agenda.Entry entry = live.get(id);
        return entry == null ? null : entry.lease;
    }

    int size() {
        return live.size();
    }

    Stream<Lease> leases() {
        return live.values().stream().map(entry -> entry.lease);
    }

    /** The leases with slots that a preemption policy may be asked about. */
    Stream<Lease> preemptible() {
        return preemptible.stream().map(entry -> entry.lease);
    }

    Collection<Lease> improvable() {
        return improvable.values();
    }

    /** How many best-effort leases have a slot that has not begun. */
    int futureReservations() {
        return futureReservations;
    }

    Agenda agenda() {
        return agenda;
    }

    Draft draft() {
        return new Draft(table);
    }

    /** Changes one lease, with its slots. */
    void commit(Lease before, Lease after) {
        Draft draft = draft();
        draft.replace(before, after);
        commit(draft);
    }

    /** Publishes each lease of the draft once, as it ended up, unless it ended up as it was. */
    void commit(Draft draft) {
        table.commit();
        List<Draft.Change> changes = draft.changes();
        if (changes.size() == 1) {
            publish(changes.get(0).before(), changes.get(0).after());
            return;
        }
        Map<Integer, Lease> originals = new HashMap<>();
        Map<Integer, Lease> results = new LinkedHashMap<>();
        // A log reads best with the newcomer before those that made way for it.
        for (Draft.Change change : changes) {
            if (change.before().stage() == Stage.SUBMITTED) {
                results.put(change.after().id(), change.after());
            }
        }
        for (Draft.Change change : changes) {
            originals.putIfAbsent(change.before().id(), change.before());
            results.put(change.after().id(), change.after());
        }
        for (Lease result : results.values()) {
            Lease original = requireNonNull(originals.get(result.id()));
            if (original.stage() != result.stage() || !original.plan().equals(result.plan())) {
                publish(original, result);
            }
        }
    }

    /** Records a change that leaves what the lease holds from now on as it is. */
    void publish(Lease before, Lease after) {
        if (before.stage() != after.stage() && !before.stage().mayBecome(after.stage())) {
            throw new IllegalStateException(
                    "Lease " + after.id() + " cannot go from " + before.stage() + " to " + after.stage());
        }
        enter(before, after);
        listener.leaseChanged(before, after, table.now());
    }

    /** Takes in a lease that was stored before, with its slots, unless they do not fit. Nobody is told. */
    boolean adopt(Lease lease) {
        Lease unknown = Lease.submitted(lease.request(), lease.arrival());
        try {
            draft().replace(unknown, lease);
        } catch (OverbookingException e) {
            return false;
        }
        table.commit();
        enter(unknown, lease);
        return true;
    }

    private void enter(Lease before, Lease after) {
        Agenda.Entry entry = live.get(after.id());
        if (entry == null) {
            entry = new Agenda.Entry(before);
            live.put(after.id(), entry);
        }
        entry.lease = after;
        agenda.update(entry);
        reindex(entry, before, after);
    }

    private void reindex(Agenda.Entry entry, Lease before, Lease after) {
        if (before.stage() == Stage.QUEUED) {
            queue.remove(before);
        }
        if (after.stage() == Stage.QUEUED) {
            queue.add(after);
        }
        if (isImprovable(after)) {
            improvable.put(after.arrival(), after);
        } else if (isImprovable(before)) {
            improvable.remove(before.arrival());
        }
        if (isPreemptible(after) && !isPreemptible(before)) {
            preemptible.add(entry);
        } else if (isPreemptible(before) && !isPreemptible(after)) {
            preemptible.remove(entry);
        }
        futureReservations += (holdsFutureReservation(after) ? 1 : 0) - (holdsFutureReservation(before) ? 1 : 0);
        if (after.stage() == Stage.FINISHED) {
            live.remove(after.id());
        }
    }

    private static boolean holdsFutureReservation(Lease lease) {
        return lease.stage() == Stage.PLANNED && lease.type() == LeaseType.BEST_EFFORT;
    }

    private static boolean isImprovable(Lease lease) {
        return holdsFutureReservation(lease)
                || ((lease.stage() == Stage.RUNNING || lease.stage() == Stage.RESUMING)
                        && lease.slot().ending() != Slot.Ending.FINISH);
    }

    private static boolean isPreemptible(Lease lease) {
        return lease.request().preemptible()
                && lease.type() == LeaseType.BEST_EFFORT
                && !lease.plan().isEmpty();
    }
}
