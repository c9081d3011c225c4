package haizea.core.scheduling.reservation;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.search.HostRanking;
import haizea.core.scheduling.search.SlotChains;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes room for a newcomer by planning deadline leases again, so that each still meets its deadline. It takes a few
 * that are in the way, then more. Its effort is counted in steps of the slot table, so that runs repeat.
 */
public final class Replanner {
    private static final int FIRST_ROUND = 6;
    private static final int GROWTH = 3;
    private static final int TRIES_WITH_SOME = 4;
    private static final int TRIES_WITH_ALL = 60;

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;

    private final Preemptor preemptor;
    private final HostRanking ranking;
    private final SchedulerSettings settings;

    public Replanner(
            SlotTable table,
            LeaseBook book,
            SlotPlanner planner,
            Preemptor preemptor,
            HostRanking ranking,
            SchedulerSettings settings) {
        this.table = table;
        this.book = book;
        this.planner = planner;

        this.preemptor = preemptor;
        this.ranking = ranking;
        this.settings = settings;
    }

    /** Moves only slots that have not begun. Returns the newcomer, planned in the draft, or null with no effect. */
    @Nullable
    Lease withoutInterrupting(Draft draft, Lease newcomer, long steps) {
        List<Lease> movable = draft.latest(book.deadlineLeases())
                .filter(lease ->
                        (lease.stage() == Stage.PLANNED || lease.plan().size() > 1) && mayMove(newcomer, lease))
                .toList();
        return movable.isEmpty() ? null : inRounds(draft, newcomer, movable, false, steps);
    }

    /** Also interrupts the running leases that the policy gives up, best-effort ones among them. */
    @Nullable
    Lease interrupting(Draft draft, Lease newcomer, long steps) {
        List<Lease> movable = draft.latest(book.deadlineLeases())
                .filter(lease ->
                        lease.stage() == Stage.PLANNED || lease.plan().size() > 1 || mayInterrupt(newcomer, lease))
                .filter(lease -> mayMove(newcomer, lease))
                .toList();
        List<Lease> bestEffort =
                preemptor.candidates(draft, newcomer, window(newcomer)).toList();
        if (movable.isEmpty()
                || (bestEffort.isEmpty() && movable.stream().noneMatch(lease -> mayInterrupt(newcomer, lease)))) {
            return null;
        }
        int mark = draft.mark();
        try {
            for (Lease lease : bestEffort) {
                ranking.spare(lease.slot());
                draft.replace(
                        lease,
                        preemptor.outOfTheWay(lease, Math.max(window(newcomer).start(), cutTime(lease, newcomer))));
            }
            Lease planned = inRounds(draft, newcomer, movable, true, steps);
            if (planned == null) {
                draft.rollBackTo(mark);
            } else {
                bestEffort.forEach(lease -> preemptor.giveBack(draft, lease));
            }
            return planned;
        } finally {
            ranking.spareNobody();
        }
    }

    private @Nullable Lease inRounds(Draft draft, Lease newcomer, List<Lease> movable, boolean interrupts, long steps) {
        SlotChains chains = new SlotChains(table, planner, table.steps() + steps);
        UnaryOperator<@Nullable Lease> completion = lease -> complete(lease, chains);
        List<Lease> ranked = mostInTheWayFirst(movable, window(newcomer));
        List<Lease> lifted = new ArrayList<>(List.of(newcomer));
        int untouched = draft.mark();
        for (long size = FIRST_ROUND; lifted.size() <= ranked.size() && chains.hasStepsLeft(); size *= GROWTH) {
            while (lifted.size() <= Math.min(size, ranked.size()) && chains.hasStepsLeft()) {
                lifted.add(lift(draft, ranked.get(lifted.size() - 1), newcomer, interrupts));
            }
            int mark = draft.mark();
            int tries = lifted.size() > ranked.size() ? TRIES_WITH_ALL : TRIES_WITH_SOME;
            if (completion.apply(newcomer) != null
                    && new OrderSearch(draft, completion, chains::hasStepsLeft).planAll(lifted, tries)) {
                return draft.latest(newcomer);
            }
            draft.rollBackTo(mark);
        }
        draft.rollBackTo(untouched);
        return null;
    }

    private Lease lift(Draft draft, Lease lease, Lease newcomer, boolean interrupts) {
        Lease lifted = SlotChains.lifted(lease);
        if (interrupts
                && mayInterrupt(newcomer, lease)
                && cutTime(lease, newcomer) < lease.slot().end()) {
            ranking.spare(lease.slot());
            lifted = lifted.with(lease.stage(), List.of(planner.leavingBy(lease, cutTime(lease, newcomer))));
        }
        draft.replace(lease, lifted);
        return lifted;
    }

    /** As soon as the lease can leave without losing work, unless the newcomer cannot wait that long. */
    private long cutTime(Lease lease, Lease newcomer) {
        Interval window = window(newcomer);
        long latestStart =
                newcomer.type() == LeaseType.DEADLINE ? window.end() - newcomer.remainingSeconds() : window.start();
        return Math.max(table.now(), Math.min(planner.soonestLeaving(lease), latestStart));
    }

    private @Nullable Lease complete(Lease lifted, SlotChains chains) {
        return lifted.type() == LeaseType.DEADLINE
                ? chains.complete(lifted, lifted.request().timing().deadline(), settings.splitsDeadlineLeases())
                : planner.exactly(lifted, window(lifted).start());
    }

    private boolean mayMove(Lease newcomer, Lease lease) {
        if (lease.id() == newcomer.id()) {
            return false;
        }
        return newcomer.type() == LeaseType.DEADLINE
                ? settings.deadlinePlanning() != SchedulerSettings.DeadlinePlanning.SIMPLE
                : mayPreempt(newcomer, lease);
    }

    private boolean mayInterrupt(Lease newcomer, Lease lease) {
        return (lease.stage() == Stage.RUNNING || lease.stage() == Stage.RESUMING) && mayPreempt(newcomer, lease);
    }

    private boolean mayPreempt(Lease newcomer, Lease lease) {
        return lease.request().preemptible() && settings.policies().mayPreempt(newcomer.request(), lease);
    }

    /** When the newcomer could hold hosts. */
    private Interval window(Lease newcomer) {
        Timing timing = newcomer.request().timing();
        long start = Math.max(table.now(), timing.start());
        return new Interval(
                start,
                newcomer.type() == LeaseType.DEADLINE
                        ? Math.max(start, timing.deadline())
                        : start + planner.secondsToFinish(newcomer));
    }

    /** Those in the window, the latest deadline first; then those nearest to it. */
    private static List<Lease> mostInTheWayFirst(List<Lease> leases, Interval window) {
        record Ranked(long distance, long deadline, Lease lease) {}
        List<Ranked> ranked = new ArrayList<>(leases.size());
        for (Lease lease : leases) {
            long distance = Math.max(lease.slot().start() - window.end() + 1, window.start() - SlotChains.end(lease));
            ranked.add(
                    new Ranked(Math.max(0, distance), lease.request().timing().deadline(), lease));
        }
        ranked.sort((a, b) ->
                a.distance != b.distance ? Long.compare(a.distance, b.distance) : Long.compare(b.deadline, a.deadline));
        return ranked.stream().map(Ranked::lease).toList();
    }
}
