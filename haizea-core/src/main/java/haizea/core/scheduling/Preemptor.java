package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.policy.PreemptionPolicy;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes room for a lease with an exact start. The room goes to that lease in the same plan. */
final class Preemptor {
    /** A lease as it is, and as it would be out of the way. */
    private record Victim(Lease inPlace, Lease moved) {
        boolean losesWork() {
            return restarts(moved) && !restarts(inPlace);
        }

        private static boolean restarts(Lease lease) {
            return !lease.plan().isEmpty() && lease.slot().ending() == Slot.Ending.RESTART;
        }
    }

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final PreemptionPolicy policy;

    Preemptor(SlotTable table, LeaseBook book, SlotPlanner planner, PreemptionPolicy policy) {
        this.table = table;
        this.book = book;
        this.planner = planner;
        this.policy = policy;
    }

    /**
     * Moves leases out of the way in the draft until the newcomer fits, and returns its slot. No victim could be
     * spared. Without a slot, the draft is left with every possible victim out of the way.
     */
    @Nullable
    Slot makeRoom(Draft draft, Lease newcomer, long start) {
        List<Victim> gone = new ArrayList<>();
        Slot slot = null;
        for (Victim victim : victims(newcomer, new Interval(start, start + planner.secondsToFinish(newcomer)))) {
            draft.replace(victim.inPlace, victim.moved);
            gone.add(victim);
            slot = planner.exactly(newcomer, start);
            if (slot != null) {
                break;
            }
        }
        // The last one was needed. Those before it may not be, now that it has gone.
        for (int i = gone.size() - 2; slot != null && i >= 0; i--) {
            int mark = draft.mark();
            draft.replace(gone.get(i).moved, gone.get(i).inPlace);
            Slot without = planner.exactly(newcomer, start);
            if (without == null) {
                draft.rollBackTo(mark);
            } else {
                slot = without;
            }
        }
        return slot;
    }

    /** In the policy's order, but those who would lose their work last. */
    private List<Victim> victims(Lease newcomer, Interval window) {
        return book.preemptible()
                .filter(lease -> lease.slot().held().overlaps(window) && lease.stage() != Stage.STOPPING)
                .filter(lease -> policy.mayPreempt(newcomer.request(), lease))
                .map(lease -> new Victim(lease, outOfTheWay(lease, window.start())))
                .sorted(Comparator.comparing(Victim::losesWork).thenComparing(Victim::inPlace, policy.victimOrder()))
                .toList();
    }

    private Lease outOfTheWay(Lease lease, long time) {
        return switch (lease.stage()) {
            case RESUMING, RUNNING -> lease.with(lease.stage(), List.of(planner.leavingBy(lease, time)));
            case SUSPENDING -> Lifecycle.stopped(lease, Slot.Ending.RESTART, table.now(), table.now());
            default -> lease.queued();
        };
    }
}
