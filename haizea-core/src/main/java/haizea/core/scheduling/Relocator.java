package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Outcome;
import haizea.core.lease.Progress;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds other hosts for leases: when theirs has failed, and when a module that watches the load knows better. */
final class Relocator {
    /** A lease that outlasts its hosts' time between failures would otherwise start over for ever. */
    private static final int MOST_LOST_RUNS = 1000;

    private final Map<Integer, Integer> lostRuns = new HashMap<>();
    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final ReservationPlanner reservations;
    private final DeadlinePlanner deadlines;
    private final boolean choosesAgain;
    private final BitSet down = new BitSet();

    Relocator(
            SlotTable table,
            LeaseBook book,
            SlotPlanner planner,
            ReservationPlanner reservations,
            DeadlinePlanner deadlines,
            boolean choosesAgain) {
        this.table = table;
        this.book = book;
        this.planner = planner;
        this.reservations = reservations;
        this.deadlines = deadlines;
        this.choosesAgain = choosesAgain;
    }

    boolean isDown(int host) {
        return down.get(host);
    }

    void hostRepaired(int host) {
        down.clear(host);
        table.setOpen(host, true);
    }

    /** All that ran there is stopped first, so that the room it had on other hosts is there for the rescue. */
    void hostFailed(int host) {
        down.set(host);
        table.setOpen(host, false);
        List<Lease> hit = book.leases()
                .filter(this::isHit)
                .sorted(Comparator.comparingLong(Lease::arrival))
                .toList();
        hit.forEach(this::evict);
        lostRuns.keySet().removeIf(id -> book.find(id) == null);
        hit.stream()
                .filter(lease -> lease.type() != LeaseType.BEST_EFFORT)
                .sorted(Comparator.comparing(lease -> lease.type() == LeaseType.DEADLINE))
                .forEach(was -> {
                    Lease lease = book.find(was.id());
                    if (lease != null
                            && (lease.stage() == Stage.QUEUED || (lease.stage() == Stage.PLANNED && isHit(lease)))) {
                        rescue(lease, lease.plan().isEmpty() ? was.slot() : lease.slot());
                    }
                });
    }

    /** For a planned lease whose slot begins now. Returns false if it has another plan instead. */
    boolean clearToStart(Lease lease) {
        if (isHit(lease)) {
            book.commit(lease, lease.queued());
            if (lease.type() != LeaseType.BEST_EFFORT) {
                rescue(lease.queued(), lease.slot());
            }
            return false;
        }
        boolean plain =
                !lease.isSuspended() && lease.delivery() == null && lease.plan().size() == 1;
        if (choosesAgain
                && plain
                && lease.slot().ending() == Slot.Ending.FINISH
                && lease.request().timing().submit() < table.now()) {
            Draft draft = book.draft();
            draft.replace(lease, lease.queued());
            Lease again = planner.exactly(lease.queued(), table.now());
            draft.replace(lease.queued(), Lifecycle.step(again == null ? lease : again));
            book.commit(draft);
            return false;
        }
        return true;
    }

    private boolean isHit(Lease lease) {
        LiveMove move = lease.move();
        Placement savedOn =
                lease.stage().occupiesHosts() ? null : lease.progress().savedOn();
        return !down.isEmpty()
                && ((!lease.plan().isEmpty() && touches(lease.slot().placement()))
                        || touches(savedOn)
                        || (move != null && down.get(move.host())));
    }

    private boolean touches(@Nullable Placement placement) {
        return placement != null
                && placement.runs().stream()
                        .anyMatch(
                                run -> !down.get(run.firstHost(), run.endHost()).isEmpty());
    }

    private void evict(Lease lease) {
        if (lease.stage().occupiesHosts() && !touches(lease.slot().placement())) {
            book.commit(lease, lease.moving(null));
        } else if (lease.stage().occupiesHosts()) {
            Slot.Ending ending = lease.slot().ending();
            boolean over =
                    lease.stage() == Stage.STOPPING && (ending == Slot.Ending.FINISH || ending == Slot.Ending.ABORT);
            Lease stopped = Lifecycle.stopped(
                    lease.withoutDelivery(), over ? ending : Slot.Ending.RESTART, table.now(), table.now());
            book.commit(lease, stopped);
            boolean hopeless = !over && lostRuns.merge(lease.id(), 1, Integer::sum) >= MOST_LOST_RUNS;
            book.step(
                    stopped,
                    hopeless
                            ? stopped.finished(Outcome.failed("its hosts failed under it " + MOST_LOST_RUNS + " times"))
                            : Lifecycle.step(stopped));
        } else if (touches(lease.progress().savedOn())) {
            book.commit(
                    lease, lease.with(Stage.QUEUED, List.of(), Progress.NONE).withoutDelivery());
        } else if (lease.type() == LeaseType.BEST_EFFORT || lease.stage() == Stage.MIGRATING) {
            book.commit(lease, lease.queued().withoutDelivery());
        }
    }

    /** A promise that has not begun, and has nowhere else to go, keeps its slot in the hope of a repair. */
    private void rescue(Lease lease, Slot slot) {
        Lease lifted = lease.queued().withoutDelivery();
        Draft draft = book.draft();
        draft.replace(lease, lifted);
        Lease planned = lease.type() == LeaseType.DEADLINE
                ? deadlines.plan(draft, lifted, DeadlinePlanner.STEPS)
                : reservations.planRest(draft, lifted, slot);
        if (planned != null) {
            book.commit(draft);
            return;
        }
        draft.discard();
        if (lease.stage() == Stage.QUEUED) {
            book.commit(lease, lease.finished(Outcome.failed("its host failed, and no other had room for it in time")));
        }
    }
}
