package haizea.core.scheduling.besteffort;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.policy.QueueOrder;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.search.SearchBudget;
import haizea.core.scheduling.search.SiteModel;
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
 * Uses room that came free early: best-effort reservations move earlier, and runs that were cut short go on, in the
 * given order. With thousands of reservations, moving all at every early end would take time quadratic in the queue, so
 * the search has a budget. Those that it does not reach keep their reservations, and still start as soon as they fit.
 */
final class SlotImprover implements LeaseListener {
    private static final int MOST_WITHOUT_BUDGET = 8;

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final QueueOrder order;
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

    /** The shape queues and successors are kept from the first time that it did. */
    private boolean isIndexed;

    SlotImprover(SiteModel model, LeaseBook book, QueueOrder order, @Nullable TrialRuns trials) {
        table = model.table();
        planner = model.planner();
        this.book = book;
        this.order = order;
        this.trials = trials;
        shapeQueues = new ShapeQueues(model.gangs(), planner);
        backfiller = new Backfiller(table, shapeQueues, order::rank, lease -> pullForward(lease, table.now()));
        successors = new Successors(table);
        table.onRelease(cutShort);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (isIndexed && before.stage().occupiesHosts() && !after.stage().occupiesHosts()) {
            vacated.add(before.slot().placement());
        }
        if (after.type() != LeaseType.BEST_EFFORT) {
            return;
        }
        if (before.stage() == Stage.PLANNED) {
            reserved.remove(order.rank(before));
            if (isIndexed) {
                shapeQueues.remove(before, order.rank(before));
                successors.remove(before);
            }
        }
        if (after.stage() == Stage.PLANNED) {
            reserved.put(order.rank(after), after);
            if (isIndexed) {
                index(after);
            }
        }
        if (isCutShort(before)) {
            cutShort.remove(order.rank(before));
        }
        if (isCutShort(after)) {
            cutShort.put(order.rank(after), after);
        }
    }

    private static boolean isCutShort(Lease lease) {
        return (lease.stage() == Stage.RUNNING || lease.stage() == Stage.RESUMING)
                && lease.slot().ending() != Slot.Ending.FINISH;
    }

    /** After room came free. */
    void improve() {
        long limit = table.steps() + budget.nextRound();
        isBehind = false;
        for (Lease lease = after(-1); lease != null; lease = after(order.rank(lease))) {
            if (lease.stage() != Stage.PLANNED) {
                extend(lease);
            } else if (reserved.size() <= MOST_WITHOUT_BUDGET) {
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
    void catchUp() {
        if (isBehind && !isIndexed) {
            isIndexed = true;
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
        shapeQueues.add(lease, order.rank(lease));
        successors.add(lease);
    }

    private @Nullable Lease after(long rank) {
        Lease running = cutShort.readyAfter(rank);
        Map.Entry<Long, Lease> waiting = isBehind ? null : reserved.higherEntry(rank);
        return waiting == null || (running != null && order.rank(running) < waiting.getKey())
                ? running
                : waiting.getValue();
    }

    private boolean pullForward(Lease lease, long latest) {
        long start = lease.slot().start();
        if (!planner.mayStartSooner(lease, table.now(), latest, true)) {
            return false;
        }
        try (Draft draft = book.draft()) {
            Lease lifted = lease.queued();
            draft.replace(lease, lifted);
            Slot slot = planner.earliest(lifted, table.now(), Math.min(latest, start - 1), true);
            if (slot == null || slot.start() >= start) {
                return false;
            }
            draft.replace(lifted, Lifecycle.begunIfDue(planner.planned(lifted, slot), table.now()));
            return book.tryToCommit(draft) == null;
        }
    }

    private void extend(Lease lease) {
        Slot slot = lease.slot();
        Obstacle obstacle = table.hosts().obstacle(slot.placement(), new Interval(slot.end(), slot.end() + 1));
        if (obstacle != null) {
            cutShort.block(order.rank(lease), new Obstacle(obstacle.host(), NEVER));
            return;
        }
        Slot longer = trials != null && trials.isOnTrial(lease) ? null : planner.extended(lease);
        if (longer != null) {
            book.tryToCommit(lease, lease.with(lease.stage(), List.of(longer)));
        }
    }
}
