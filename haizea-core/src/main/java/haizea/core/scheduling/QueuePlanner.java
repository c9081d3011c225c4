package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.slottable.Interval;
import haizea.slottable.Resources;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Gives best-effort leases their slots. The backfilling modes are one procedure with a number of reservations. */
final class QueuePlanner {
    /** A lease that may fit now. Its lane, if it has one, has no gap longer than {@code gapSeconds}. */
    private record Candidate(
            Lease lease, long rank, @Nullable Lane lane, long gapSeconds) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            return Long.compare(rank, other.rank);
        }
    }

    private final SlotTable table;
    private final LeaseBook book;
    private final WaitQueue queue;
    private final SlotPlanner planner;

    private final Quotas quotas;
    private final int mostReservations;
    private final @Nullable TrialRuns trials;
    private final PriorityQueue<Candidate> candidates = new PriorityQueue<>();

    QueuePlanner(
            SlotTable table,
            LeaseBook book,
            WaitQueue queue,
            SlotPlanner planner,
            Quotas quotas,
            int mostReservations,
            @Nullable TrialRuns trials) {
        this.trials = trials;
        this.quotas = quotas;
        this.table = table;
        this.book = book;
        this.queue = queue;
        this.planner = planner;

        this.mostReservations = mostReservations;
    }

    /** After room came free: reservations move earlier, and runs that were cut short go on. The oldest goes first. */
    void improveSlots() {
        if (book.improvable().isEmpty()) {
            return;
        }
        for (Lease lease : new ArrayList<>(book.improvable())) {
            if (lease.stage() == Stage.PLANNED) {
                pullForward(lease);
            } else if (trials == null || !trials.isOnTrial(lease)) {
                extend(lease);
            }
        }
    }

    /** Plans from the head of the queue while reservations are left, then starts whatever else fits now. */
    void planQueue() {
        if (quotas.takeEasing()) {
            queue.unparkAll();
        }
        boolean planned = true;
        // Without backfilling, a lease that waits for its image must not be overtaken either.
        while (planned && !queue.isEmpty() && (mostReservations > 0 || book.plannedBestEffort() == 0)) {
            // Without backfilling nobody can take its turn, so the head may look ahead and have its image sent
            // meanwhile.
            boolean mayReserve = mostReservations == 0
                    ? planner.linkSecondsAtMost(queue.first()) > 0
                    : book.futureReservations() < mostReservations;
            planned = plan(queue.first(), mayReserve ? NEVER : table.now());
        }
        if (mostReservations > 0 && !queue.isEmpty()) {
            backfill();
        }
        if (trials != null) {
            trials.grant();
        }
    }

    private void backfill() {
        long head = queue.rank(queue.first());
        for (Lane lane : queue.lanes()) {
            offerNext(lane, head, NEVER);
        }
        for (Lease lease : queue.suspended()) {
            if (queue.rank(lease) > head) {
                candidates.add(new Candidate(lease, queue.rank(lease), null, NEVER));
            }
        }
        while (!candidates.isEmpty()) {
            Candidate candidate = candidates.remove();
            boolean started = plan(candidate.lease, table.now());
            if (candidate.lane != null) {
                long gap = started ? candidate.gapSeconds : gapOnHosts(candidate.lane.gang, candidate.gapSeconds);
                offerNext(candidate.lane, candidate.rank, gap);
            }
        }
    }

    private void offerNext(Lane lane, long afterRank, long longestGap) {
        Resources total = lane.gang.total();
        if (longestGap >= lane.leastWindow() && table.site().hasNow(total)) {
            long gap = Math.min(longestGap, table.site().freeUntil(total, table.now()) - table.now());
            Lease next = lane.firstAfter(afterRank, gap);
            if (next != null) {
                candidates.add(new Candidate(next, queue.rank(next), lane, gap));
            }
        }
    }

    /** Asking the hosts costs more than asking the site, so it waits until the site's answer proved too hopeful. */
    private long gapOnHosts(Gang gang, long longestGap) {
        long end = table.site().hasNow(gang.total()) ? table.now() + longestGap : table.now();
        for (int i = 0; i < gang.groups().size() && end > table.now(); i++) {
            end = table.hosts().freeUntil(gang.groups().get(i), new Interval(table.now(), end));
        }
        return end - table.now();
    }

    /** Tells whether the lease is out of the way: planned, or parked because its user has all that they may. */
    private boolean plan(Lease lease, long latest) {
        String overLimit = quotas.crowdingAt(lease, table.now());
        if (overLimit == null) {
            Slot slot = planner.earliest(lease, table.now(), latest, true);
            if (slot == null) {
                return false;
            }
            Lease planned = planner.planned(lease, slot);
            overLimit = quotas.crowding(planned);
            if (overLimit == null) {
                book.commit(lease, begunIfDue(planned));
                return true;
            }
        }
        queue.park(lease, overLimit);
        return true;
    }

    /** A lease that begins now must not count as a future reservation. */
    private Lease begunIfDue(Lease planned) {
        return planned.nextEvent() == table.now() ? Lifecycle.step(planned) : planned;
    }

    private void pullForward(Lease lease) {

        long start = lease.slot().start();
        if (!planner.mayStartSooner(lease, table.now(), true)) {
            return;
        }
        Draft draft = book.draft();
        Lease lifted = lease.queued();
        draft.replace(lease, lifted);
        Slot slot = planner.earliest(lifted, table.now(), start - 1, true);
        if (slot == null || slot.start() >= start || quotas.crowding(lifted.planned(slot)) != null) {
            draft.discard();
            return;
        }
        draft.replace(lifted, begunIfDue(planner.planned(lifted, slot)));
        book.commit(draft);
    }

    private void extend(Lease lease) {
        Slot longer = planner.extended(lease);
        if (longer != null) {
            book.commit(lease, lease.with(lease.stage(), List.of(longer)));
        }
    }
}
