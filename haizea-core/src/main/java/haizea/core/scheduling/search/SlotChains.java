package haizea.core.scheduling.search;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Proposes all the slots that a deadline lease still needs, each in the earliest gap that will do. */
public final class SlotChains {
    private static final int MOST_SLOTS = 32;

    private final SlotTable table;
    private final SlotPlanner planner;
    private final long stepLimit;

    /** Once the table has taken {@code stepLimit} steps, nothing more is found. */
    public SlotChains(SlotTable table, SlotPlanner planner, long stepLimit) {
        this.stepLimit = stepLimit;
        this.table = table;
        this.planner = planner;
    }

    public boolean hasStepsLeft() {
        return table.steps() < stepLimit;
    }

    public static long end(Lease planned) {
        return planned.plan().get(planned.plan().size() - 1).runEnd();
    }

    /** The lease with only the slot that it has begun, if any. */
    public static Lease lifted(Lease lease) {
        return lease.stage() == Stage.PLANNED
                ? lease.queued()
                : lease.with(lease.stage(), List.of(lease.slot())).withoutWaitingDelivery();
    }

    /** A {@link #lifted} lease with a plan that ends by the deadline, or null. It is split only if that ends sooner. */
    @Nullable
    public Lease complete(Lease lifted, long deadline, boolean maySplit) {
        if (lifted.plan().isEmpty()) {
            return continueAfter(lifted, deadline, maySplit);
        }
        boolean goesOn = lifted.stage() == Stage.RUNNING || lifted.stage() == Stage.RESUMING;
        Slot longer = goesOn ? planner.extended(lifted) : null;
        Lease planned =
                longer == null ? null : continueAfter(lifted.with(lifted.stage(), List.of(longer)), deadline, maySplit);
        // A lease that must start over anyway may do better by giving up sooner.
        return planned == null && (longer == null || longer.ending() == Slot.Ending.RESTART)
                ? continueAfter(lifted, deadline, maySplit)
                : planned;
    }

    private @Nullable Lease continueAfter(Lease begun, long deadline, boolean maySplit) {
        if (!begun.plan().isEmpty() && begun.slot().ending() == Slot.Ending.FINISH) {
            return end(begun) <= deadline ? begun : null;
        }
        Lease rest = begun.plan().isEmpty() ? begun : Lifecycle.afterCurrentSlot(begun);
        long from = begun.plan().isEmpty()
                ? Math.max(table.now(), begun.request().timing().start())
                : begun.slot().end();
        List<Slot> slots = chain(rest, from, deadline, maySplit);
        if (maySplit && slots.size() != 1) {
            List<Slot> whole = chain(
                    rest,
                    from,
                    slots.isEmpty() ? deadline : slots.get(slots.size() - 1).runEnd(),
                    false);
            slots = whole.isEmpty() ? slots : whole;
        }
        if (slots.isEmpty() || !hasStepsLeft()) {
            return null;
        }
        List<Slot> plan = new ArrayList<>(begun.plan());
        plan.addAll(slots);
        Lease planned = begun.with(begun.plan().isEmpty() ? Stage.PLANNED : begun.stage(), List.copyOf(plan));
        Delivery delivery = planner.delivery(rest, slots.get(0));
        return delivery == null ? planned : planned.with(delivery);
    }

    /** Empty if it cannot end by the deadline. */
    private List<Slot> chain(Lease waiting, long from, long deadline, boolean maySplit) {
        List<Slot> slots = new ArrayList<>();
        Lease rest = waiting;
        for (long time = from; ; time = slots.get(slots.size() - 1).end()) {
            long latest = deadline == NEVER ? NEVER : deadline - rest.remainingSeconds();
            Slot slot = time > latest || !hasStepsLeft()
                    ? null
                    : planner.earliest(rest, time, latest, maySplit && slots.size() < MOST_SLOTS);
            if (slot == null || slot.runEnd() > deadline) {
                return List.of();
            }
            slots.add(slot);
            if (slot.ending() == Slot.Ending.FINISH) {
                return slots;
            }
            rest = rest.with(
                    Stage.QUEUED,
                    List.of(),
                    rest.progress().afterRun(slot.runStart(), slot.runEnd()).withSavedOn(slot.placement()));
        }
    }
}
