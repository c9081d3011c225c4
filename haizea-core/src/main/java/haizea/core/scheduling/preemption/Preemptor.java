package haizea.core.scheduling.preemption;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.policy.Policies;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.preemption.Eviction.Victim;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes room for a promise by moving best-effort leases out of its way. The room goes to it in the same plan. */
public final class Preemptor {
    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final Policies policies;

    public Preemptor(SlotTable table, LeaseBook book, SlotPlanner planner, Policies policies) {
        this.table = table;
        this.book = book;
        this.planner = planner;
        this.policies = policies;
    }

    /**
     * Moves leases out of the way in the draft until the newcomer fits from that time, and returns it with its slot. No
     * victim could be spared. On null, the caller rolls the draft back.
     */
    @Nullable
    public Lease makeRoom(Draft draft, Lease newcomer, long start) {
        Interval window = new Interval(start, start + planner.secondsToFinish(newcomer));
        return makeRoom(draft, newcomer, window, () -> planner.exactly(newcomer, start));
    }

    /** The same, until the attempt gives a plan. */
    @Nullable
    public Lease makeRoom(Draft draft, Lease newcomer, Interval window, Supplier<@Nullable Lease> attempt) {
        return Eviction.untilItFits(draft, victims(draft, newcomer, window).iterator(), attempt);
    }

    /** The leases that hold hosts in the window, and that the policy lets the newcomer preempt. */
    public Stream<Lease> candidates(Draft draft, Lease newcomer, Interval window) {
        return draft.latest(book.preemptible())
                .filter(lease -> lease.slot().held().overlaps(window) && lease.stage() != Stage.STOPPING)
                .filter(lease -> policies.mayPreempt(newcomer.request(), lease));
    }

    /** The lease off its hosts by that time. */
    public Lease outOfTheWay(Lease lease, long time) {
        if (lease.stage().occupiesHosts() && time >= lease.slot().end()) {
            return lease;
        }
        return switch (lease.stage()) {
            case RESUMING, RUNNING -> lease.with(lease.stage(), List.of(planner.leavingBy(lease, time)));
            case SUSPENDING -> Lifecycle.stopped(lease, Slot.Ending.RESTART, table.now(), table.now());
            default -> lease.queued();
        };
    }

    /** Returns to a lease that was moved out of the way as much of its slot as turned out not to be needed. */
    public void giveBack(Draft draft, Lease original) {
        Lease moved = draft.latest(original);
        if (!draft.tryToReplace(moved, original)
                && (moved.stage() == Stage.RUNNING || moved.stage() == Stage.RESUMING)) {
            Slot longer = planner.extended(moved);
            if (longer != null) {
                draft.replace(moved, moved.with(moved.stage(), List.of(longer)));
            }
        }
    }

    /** In the policy's order, but those who would lose their work last. */
    private List<Victim> victims(Draft draft, Lease newcomer, Interval window) {
        return candidates(draft, newcomer, window)
                .map(lease -> new Victim(lease, outOfTheWay(lease, window.start())))
                .sorted(Comparator.comparing((Victim victim) -> restarts(victim.moved()) && !restarts(victim.inPlace()))
                        .thenComparing(Victim::inPlace, policies.preemption().victimOrder()))
                .toList();
    }

    private static boolean restarts(Lease lease) {
        return !lease.plan().isEmpty() && lease.slot().ending() == Slot.Ending.RESTART;
    }
}
