package haizea.core.scheduling.lifecycle;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Outcome;
import haizea.core.lease.Progress;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.slottable.Placement;
import java.util.List;

/** Takes a lease through its plan, one stage at a time. */
public final class Lifecycle {
    private Lifecycle() {}

    /** The lease just after its {@link Lease#nextEvent}. */
    public static Lease step(Lease lease) {
        Delivery delivery = lease.delivery();
        return delivery != null && delivery.nextEvent() <= lease.nextStageAt()
                ? lease.with(delivery.stepped())
                : nextStage(lease);
    }

    /** A lease that begins now must not count as a future reservation. */
    public static Lease begunIfDue(Lease planned, long now) {
        return planned.nextEvent() == now ? step(planned) : planned;
    }

    /** The lease as it will be when the slot that it has begun is over. */
    public static Lease afterCurrentSlot(Lease begun) {
        Lease lease = begun;
        while (lease.stage() == Stage.MIGRATING || lease.stage().occupiesHosts()) {
            lease = nextStage(lease);
        }
        return lease;
    }

    private static Lease nextStage(Lease lease) {
        Slot slot = lease.slot();
        return switch (lease.stage()) {
            case PLANNED -> lease.with(firstStage(lease), lease.plan());
            case MIGRATING -> lease.with(Stage.RESUMING, lease.plan());
            case RESUMING ->
                slot.runSeconds() == 0 ? afterRun(lease, lease.plan()) : lease.with(Stage.RUNNING, lease.plan());
            case RUNNING -> lease.move() == null ? afterRun(lease, lease.plan()) : arrived(lease, lease.move());
            case SUSPENDING, STOPPING -> afterSlot(lease);
            case SUBMITTED, QUEUED, FINISHED ->
                throw new IllegalArgumentException("Lease " + lease.id() + " has no next event");
        };
    }

    /** The lease with the VMs that it has on hosts told to stop now, and no further slots. */
    public static Lease stopped(Lease lease, Slot.Ending ending, long now, long end) {
        Slot slot = lease.slot();

        return afterRun(
                lease.withoutWaitingDelivery(), List.of(slot.endingWith(ending, Math.min(slot.runEnd(), now), end)));
    }

    /** Whether its VMs are stopping for good. */
    public static boolean isEnding(Lease lease) {
        return lease.stage() == Stage.STOPPING
                && (lease.slot().ending() == Slot.Ending.FINISH || lease.slot().ending() == Slot.Ending.ABORT);
    }

    /** The run goes on in a slot with the VM on its new host. */
    private static Lease arrived(Lease lease, LiveMove move) {
        return goingOnAt(lease, lease.slot().placement().with(move.vm(), move.host()), move.end());
    }

    /** A running lease, with the rest of its run in a slot of its own. */
    public static Lease goingOnAt(Lease lease, Placement placement, long now) {
        Slot slot = lease.slot();
        Slot rest = new Slot(placement, now, now, now, slot.runEnd(), slot.end(), slot.ending());
        Progress progress = lease.progressAt(now);
        boolean isResized =
                lease.isSuspended() && placement.vms() != slot.placement().vms();
        return lease.moving(null)
                .withoutDelivery()
                .with(Stage.RUNNING, List.of(rest), isResized ? progress.withSavedOn(placement) : progress);
    }

    private static Stage firstStage(Lease lease) {
        if (!lease.isSuspended()) {
            return Stage.RUNNING;
        }
        return lease.slot().migrationStart() < lease.slot().start() ? Stage.MIGRATING : Stage.RESUMING;
    }

    private static Lease afterRun(Lease lease, List<Slot> plan) {
        Slot slot = plan.get(0);
        return lease.with(
                slot.ending() == Slot.Ending.SUSPEND ? Stage.SUSPENDING : Stage.STOPPING,
                plan,
                slot.ending() == Slot.Ending.RESTART ? Progress.NONE : lease.progressAt(slot.runEnd()));
    }

    private static Lease afterSlot(Lease lease) {
        Slot slot = lease.slot();
        return switch (slot.ending()) {
            case FINISH, ABORT -> lease.finished(requireNonNullElse(lease.outcome(), Outcome.DONE));
            case SUSPEND, RETREAT -> waiting(lease, lease.progress().withSavedOn(slot.placement()));
            case RESTART -> waiting(lease, Progress.NONE);
        };
    }

    private static Lease waiting(Lease lease, Progress progress) {
        List<Slot> rest = List.copyOf(lease.plan().subList(1, lease.plan().size()));
        Lease waiting = lease.with(rest.isEmpty() ? Stage.QUEUED : Stage.PLANNED, rest, progress);
        Delivery delivery = lease.delivery();
        // Disks that migrated are no longer where they were delivered. A delivery for the next boot is kept.
        boolean stale = delivery != null
                && !delivery.placement().equals(lease.slot().placement())
                && (rest.isEmpty() || waiting.isSuspended());
        return stale ? waiting.withoutDelivery() : waiting;
    }
}
