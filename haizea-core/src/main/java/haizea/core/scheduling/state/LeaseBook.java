package haizea.core.scheduling.state;

import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;
import haizea.core.reason.Reason;
import haizea.core.scheduling.images.TransferSchedule;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The unfinished leases with their indexes. Every change to a lease passes through here, and on to the listener. */
public final class LeaseBook {
    private final SlotTable table;
    private final TransferSchedule transfers;
    private final Constraint constraint;

    private final List<LeaseListener> followers = new ArrayList<>();
    private final WaitQueue queue;
    private final LeaseListener listener;
    private final EventQueue events = new EventQueue();
    private final Map<Integer, EventQueue.Entry> live = new HashMap<>();

    private final List<EventQueue.Entry> preemptible = new ArrayList<>();
    private final NavigableMap<Long, Lease> deadlineLeases = new TreeMap<>();

    /** One lease is usually looked up several times in a row. */
    private EventQueue.@Nullable Entry recent;

    private @Nullable Draft latestDraft;
    private int futureReservations;
    private int plannedBestEffort;

    public LeaseBook(
            SlotTable table,
            TransferSchedule transfers,
            Constraint constraint,
            WaitQueue queue,
            LeaseListener listener) {
        this.constraint = constraint;
        this.table = table;
        this.transfers = transfers;

        this.queue = queue;
        this.listener = listener;
    }

    @Nullable
    public Lease find(int id) {
        EventQueue.Entry entry = entryOf(id);
        return entry == null ? null : entry.lease;
    }

    private EventQueue.@Nullable Entry entryOf(int id) {
        if (recent == null || recent.lease.id() != id) {
            recent = live.get(id);
        }
        return recent;
    }

    /** The engine's own parts that keep a view of the leases. Unlike the listener, they hear of adopted ones too. */
    public List<LeaseListener> followers() {
        return followers;
    }

    public int size() {
        return live.size();
    }

    public Stream<Lease> leases() {
        return live.values().stream().map(entry -> entry.lease);
    }

    /** The best-effort leases with slots that a preemption policy may be asked about. */
    public Stream<Lease> preemptible() {
        return preemptible.stream().map(entry -> entry.lease);
    }

    public int deadlineLeaseCount() {
        return deadlineLeases.size();
    }

    /** Those with slots, in order of arrival. */
    public Stream<Lease> deadlineLeases() {
        return deadlineLeases.values().stream();
    }

    /** How many best-effort leases wait for a slot that they have, be it only for their image. */
    public int plannedBestEffort() {
        return plannedBestEffort;
    }

    /** How many best-effort leases wait for the hosts that they have reserved. */
    public int futureReservations() {
        return futureReservations;
    }

    public EventQueue events() {
        return events;
    }

    public WaitQueue queue() {
        return queue;
    }

    /** For a try-with-resources statement. One is open at a time. */
    public Draft draft() {
        requireNoDraft();
        latestDraft = new Draft(table, transfers, constraint);
        return latestDraft;
    }

    public void requireNoDraft() {
        if (latestDraft != null && latestDraft.isOpen()) {
            throw new IllegalStateException("A draft is still open");
        }
    }

    /** Changes one lease, with its slots, in a way that is known to fit. */
    public void commit(Lease before, Lease after) {
        try (Draft draft = draft()) {
            draft.replace(before, after);
            commit(draft);
        }
    }

    /** For a draft that is known to be within the limits. */
    public void commit(Draft draft) {
        Reason violation = tryToCommit(draft);
        if (violation != null) {
            throw new IllegalStateException("A plan breaks a limit: " + violation.text());
        }
    }

    /** Changes one lease, and tells whether the hosts and the limits allowed it. */
    public boolean tryToCommit(Lease before, Lease after) {
        try (Draft draft = draft()) {
            return draft.tryToReplace(before, after) && tryToCommit(draft) == null;
        }
    }

    /** Publishes all of the draft, or else none of it, and returns why not. */
    public @Nullable Reason tryToCommit(Draft draft) {
        List<Draft.Change> changes = draft.netChanges();
        Reason violation = draft.tryToSeal(changes);
        if (violation == null) {
            for (Draft.Change change : changes) {
                publish(change.before(), change.after());
            }
        }
        return violation;
    }

    /** Records a lease's own next event. Only the end of a live migration changes what it holds from now on. */
    public void step(Lease before, Lease after) {
        if (before.move() != null) {
            commit(before, after);
            return;
        }
        requireNoDraft();
        transfers.replace(before, after);
        constraint.count(after);
        publish(before, after);
    }

    private void publish(Lease before, Lease after) {
        if (before.stage() != after.stage() && !before.stage().mayBecome(after.stage())) {
            throw new IllegalStateException(
                    "Lease " + after.id() + " cannot go from " + before.stage() + " to " + after.stage());
        }
        enter(before, after);
        listener.leaseChanged(before, after, table.now());
    }

    /**
     * Takes in a lease that was stored before, with its slots, unless they do not fit. Nobody is told.
     *
     * @param granted what it is owed whatever the limits now are
     */
    public boolean adopt(Lease granted, Lease lease) {
        Lease unknown = Lease.submitted(lease.request(), lease.arrival());
        try (Draft draft = draft()) {
            if (!draft.tryToReplace(unknown, lease)
                    || draft.tryToSeal(List.of(new Draft.Change(granted, lease))) != null) {
                return false;
            }
        }
        enter(unknown, lease);
        return true;
    }

    private void enter(Lease before, Lease after) {
        EventQueue.Entry entry = entryOf(after.id());
        if (entry == null) {
            entry = new EventQueue.Entry(before);
            live.put(after.id(), entry);
        }
        entry.lease = after;
        events.update(entry);
        reindex(entry, before, after);
        for (LeaseListener follower : followers) {
            follower.leaseChanged(before, after, table.now());
        }
    }

    private void reindex(EventQueue.Entry entry, Lease before, Lease after) {
        if (before.stage() == Stage.QUEUED) {
            queue.remove(before);
        }
        if (after.stage() == Stage.QUEUED) {
            queue.add(after);
        }
        if (isPreemptible(after) && !isPreemptible(before)) {
            entry.amongPreemptible = preemptible.size();
            preemptible.add(entry);
        } else if (isPreemptible(before) && !isPreemptible(after)) {
            EventQueue.Entry last = preemptible.get(preemptible.size() - 1);
            last.amongPreemptible = entry.amongPreemptible;
            preemptible.set(last.amongPreemptible, last);
            preemptible.remove(preemptible.size() - 1);
        }
        recount(before, after);
    }

    private void recount(Lease before, Lease after) {
        if (after.type() == LeaseType.DEADLINE) {
            deadlineLeases.compute(
                    after.arrival(), (arrival, old) -> after.plan().isEmpty() ? null : after);
        }
        plannedBestEffort += (isPlannedBestEffort(after) ? 1 : 0) - (isPlannedBestEffort(before) ? 1 : 0);
        futureReservations += (holdsFutureReservation(after) ? 1 : 0) - (holdsFutureReservation(before) ? 1 : 0);
        if (after.stage() == Stage.FINISHED) {
            live.remove(after.id());
            recent = null;
        }
    }

    /** Whether it is a best-effort lease that waits for the hosts that it has reserved. */
    public static boolean holdsFutureReservation(Lease lease) {
        Delivery delivery = lease.delivery();
        return isPlannedBestEffort(lease)
                && (delivery == null || delivery.end() != lease.slot().start());
    }

    private static boolean isPlannedBestEffort(Lease lease) {
        return lease.stage() == Stage.PLANNED && lease.type() == LeaseType.BEST_EFFORT;
    }

    private static boolean isPreemptible(Lease lease) {
        return lease.request().preemptible()
                && lease.type() == LeaseType.BEST_EFFORT
                && !lease.plan().isEmpty();
    }
}
