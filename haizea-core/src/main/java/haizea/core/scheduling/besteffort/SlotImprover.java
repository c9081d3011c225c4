package haizea.core.scheduling.besteffort;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.search.SearchBudget;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.HostWaiters;
import haizea.core.scheduling.state.LeaseBook;
import haizea.core.scheduling.state.ShapeQueues;
import haizea.slottable.Interval;
import haizea.slottable.Obstacle;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Uses room that came free early: best-effort reservations move earlier, and runs that were cut short go on. The oldest
 * goes first. With thousands of reservations, moving all at every early end would take time quadratic in the queue, so
 * the effort is rationed. Those that it does not reach keep their reservations, and still start as soon as they fit.
 */
public final class SlotImprover implements LeaseListener {
    private static final int MOST_UNRATIONED = 8;

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final Quotas quotas;
    private final @Nullable TrialRuns trials;
    private final NavigableMap<Long, Lease> reserved = new TreeMap<>();
    private final HostWaiters cutShort = new HostWaiters();
    private final ShapeQueues shapeQueues;
    private final Backfiller backfiller;
    private final Successors successors;
    private final List<Placement> vacated = new ArrayList<>();
    private final SearchBudget budget = new SearchBudget(40, 200_000, 4_000_000);

    /** Whether the last round ran out of effort. */
    private boolean isBehind;

    /** The lanes and successors are kept from the first time that it did. */
    private boolean usesLanes;

    public SlotImprover(
            SlotTable table,
            LeaseBook book,
            SlotPlanner planner,
            Quotas quotas,
            ShapeQueues shapeQueues,
            @Nullable TrialRuns trials) {
        this.table = table;
        this.book = book;
        this.planner = planner;
        this.quotas = quotas;
        this.shapeQueues = shapeQueues;
        this.trials = trials;
        backfiller = new Backfiller(table, shapeQueues, Lease::arrival, lease -> pullForward(lease, table.now()));
        successors = new Successors(table);
        table.onRelease(cutShort);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (usesLanes && before.stage().occupiesHosts() && !after.stage().occupiesHosts()) {
            vacated.add(before.slot().placement());
        }
        if (after.type() != LeaseType.BEST_EFFORT) {
            return;
        }
        if (before.stage() == Stage.PLANNED) {
            reserved.remove(before.arrival());
            if (usesLanes) {
                shapeQueues.remove(before, before.arrival());
                successors.remove(before);
            }
        }
        if (after.stage() == Stage.PLANNED) {
            reserved.put(after.arrival(), after);
            if (usesLanes) {
                index(after);
            }
        }
        if (isCutShort(after)) {
            cutShort.put(after.arrival(), after);
        } else if (isCutShort(before)) {
            cutShort.remove(before.arrival());
        }
    }

    private static boolean isCutShort(Lease lease) {
        return (lease.stage() == Stage.RUNNING || lease.stage() == Stage.RESUMING)
                && lease.slot().ending() != Slot.Ending.FINISH;
    }

    /** After room came free. */
    public void improve() {
        long limit = table.steps() + budget.nextRound();
        isBehind = false;
        for (Lease lease = after(-1); lease != null; lease = after(lease.arrival())) {
            if (lease.stage() != Stage.PLANNED) {
                extend(lease);
            } else if (reserved.size() <= MOST_UNRATIONED) {
                pullForward(lease, NEVER);
            } else if (table.steps() < limit) {
                long steps = table.steps();
                pullForward(lease, NEVER);
                budget.spend(table.steps() - steps);
            } else {
                isBehind = true;
            }
        }
    }

    /** Once hosts have been vacated: starts the leases that the last round did not reach, if they fit now. */
    public void catchUp() {
        if (isBehind && !usesLanes) {
            usesLanes = true;
            reserved.values().forEach(this::index);
        }
        if (isBehind && !vacated.isEmpty()) {
            SortedMap<Long, Lease> next = new TreeMap<>();
            vacated.forEach(hosts -> successors.find(hosts, next));
            backfiller.tryAfter(-1, next.values());
        }
        vacated.clear();
    }

    private void index(Lease lease) {
        shapeQueues.add(lease, lease.arrival());
        successors.add(lease);
    }

    private @Nullable Lease after(long arrival) {
        Lease running = cutShort.awakeAfter(arrival);
        Map.Entry<Long, Lease> waiting = isBehind ? null : reserved.higherEntry(arrival);
        return waiting == null || (running != null && running.arrival() < waiting.getKey())
                ? running
                : waiting.getValue();
    }

    private boolean pullForward(Lease lease, long latest) {
        long start = lease.slot().start();
        if (!planner.mayStartSooner(lease, table.now(), latest, true)) {
            return false;
        }
        Draft draft = book.draft();
        Lease lifted = lease.queued();
        draft.replace(lease, lifted);
        Slot slot = planner.earliest(lifted, table.now(), Math.min(latest, start - 1), true);
        if (slot == null || slot.start() >= start || quotas.exceededLimit(lifted.planned(slot)) != null) {
            draft.discard();
            return false;
        }
        draft.replace(lifted, Lifecycle.begunIfDue(planner.planned(lifted, slot), table.now()));
        book.commit(draft);
        return true;
    }

    private void extend(Lease lease) {
        Slot slot = lease.slot();
        Obstacle obstacle = table.hosts().obstacle(slot.placement(), new Interval(slot.end(), slot.end() + 1));
        if (obstacle != null) {
            cutShort.sleep(lease.arrival(), new Obstacle(obstacle.host(), NEVER));
            return;
        }
        Slot longer = trials != null && trials.isOnTrial(lease) ? null : planner.extended(lease);
        if (longer != null) {
            book.commit(lease, lease.with(lease.stage(), List.of(longer)));
        }
    }
}
