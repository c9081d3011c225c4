package haizea.core.scheduling.repair;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Outcome;
import haizea.core.lease.Progress;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.reservation.DeadlinePlanner;
import haizea.core.scheduling.reservation.PromisePlanners;
import haizea.core.scheduling.reservation.ReservationPlanner;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds other hosts for leases: when theirs has failed, and when a module that watches the load knows better. */
public final class Relocator {
    /** A lease that outlasts its hosts' time between failures would otherwise start over for ever. */
    private static final int MOST_LOST_RUNS = 1000;

    private static final Reason HOST_FAILED =
            ReasonCode.HOST_FAILED.because("its host failed, and no other had room for it in time");

    private final Map<Integer, Integer> lostRuns = new HashMap<>();
    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final ReservationPlanner reservations;
    private final DeadlinePlanner deadlines;
    private final boolean choosesAgain;
    private final HostStates hosts;

    public Relocator(SiteModel model, LeaseBook book, PromisePlanners promises) {
        table = model.table();
        planner = model.planner();
        this.book = book;
        reservations = promises.reservations();
        deadlines = promises.deadlines();
        choosesAgain = model.settings().placement().module().watchesLoad();
        hosts = planner.hostStates();
    }

    /** Leases that have not begun leave the hosts that are closed to them, where others have room. */
    public void leaveUnfitHosts() {
        List<Lease> misplaced = book.leases()
                .filter(this::isMisplaced)
                .sorted(Comparator.comparing((Lease lease) -> lease.type() != LeaseType.BEST_EFFORT)
                        .thenComparingLong(Lease::arrival))
                .toList();
        for (Lease was : misplaced) {
            Lease lease = book.find(was.id());
            if (lease != null && isMisplaced(lease)) {
                moveAway(lease);
            }
        }
        hosts.holdForeignUse();
    }

    private boolean isMisplaced(Lease lease) {
        return lease.stage() == Stage.PLANNED
                && hosts.isUnfit(lease, lease.slot().placement());
    }

    private boolean moveAway(Lease lease) {
        if (lease.type() != LeaseType.BEST_EFFORT) {
            return tryToRescue(lease, lease.slot());
        }
        book.commit(lease, lease.queued());
        return true;
    }

    /** All that ran there is stopped first, so that the room it had on other hosts is there for the rescue. */
    public void hostFailed(int host) {
        hosts.setDown(host, true);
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
                        rescue(lease, lease.plan().isEmpty() ? was.slot() : lease.slot(), HOST_FAILED);
                    }
                });
    }

    /** For a planned lease whose slot begins now. Returns false if it has another plan instead. */
    public boolean clearToStart(Lease lease) {
        if (isHit(lease)) {
            book.commit(lease, lease.queued());
            if (lease.type() != LeaseType.BEST_EFFORT) {
                rescue(lease.queued(), lease.slot(), HOST_FAILED);
            }
            return false;
        }
        if (isMisplaced(lease) && moveAway(lease)) {
            return false;
        }
        boolean plain =
                !lease.isSuspended() && lease.delivery() == null && lease.plan().size() == 1;
        if (choosesAgain
                && plain
                && lease.slot().ending() == Slot.Ending.FINISH
                && lease.slot().runSeconds() > 0
                && lease.request().timing().submit() < table.now()) {
            try (Draft draft = book.draft()) {
                draft.replace(lease, lease.queued());
                Lease again = onHostsChosenNow(lease);
                draft.replace(lease.queued(), Lifecycle.step(again == null ? lease : again));
                return book.tryToCommit(draft) != null;
            }
        }
        return true;
    }

    /** For the time that its slot gives it, which is less than it asked for if it starts late or was cut short. */
    private @Nullable Lease onHostsChosenNow(Lease lease) {
        LeaseRequest request = lease.request();
        long lost = lease.remainingSeconds() - lease.slot().runSeconds();
        LeaseRequest rest = lost > 0
                ? request.with(request.timing().lasting(request.timing().duration() - lost), request.nodes())
                : request;
        Lease again = planner.exactly(lease.queued().asking(rest), table.now());
        return again == null ? null : again.asking(request);
    }

    private boolean isHit(Lease lease) {
        LiveMove move = lease.move();
        Placement savedOn =
                lease.stage().occupiesHosts() ? null : lease.progress().savedOn();
        return hosts.isAnyDown()
                && ((!lease.plan().isEmpty() && hosts.touchesDown(lease.slot().placement()))
                        || hosts.touchesDown(savedOn)
                        || (move != null && hosts.isDown(move.host())));
    }

    private void evict(Lease lease) {
        if (lease.stage().occupiesHosts() && !hosts.touchesDown(lease.slot().placement())) {
            book.commit(lease, lease.moving(null));
        } else if (lease.stage().occupiesHosts()) {
            Slot.Ending ending = lease.slot().ending();
            boolean over = Lifecycle.isEnding(lease);
            Lease stopped = Lifecycle.stopped(
                    lease.withoutDelivery(), over ? ending : Slot.Ending.RESTART, table.now(), table.now());
            book.commit(lease, stopped);
            boolean hopeless = !over && lostRuns.merge(lease.id(), 1, Integer::sum) >= MOST_LOST_RUNS;
            book.step(
                    stopped,
                    hopeless
                            ? stopped.finished(Outcome.failed(ReasonCode.HOST_FAILED.because(
                                    "its hosts failed under it " + MOST_LOST_RUNS + " times")))
                            : Lifecycle.step(stopped));
        } else if (hosts.touchesDown(lease.progress().savedOn())) {
            book.commit(
                    lease, lease.with(Stage.QUEUED, List.of(), Progress.NONE).withoutDelivery());
        } else if (lease.type() == LeaseType.BEST_EFFORT || lease.stage() == Stage.MIGRATING) {
            book.commit(lease, lease.queued().withoutDelivery());
        }
    }

    /** A promise that has not begun, and has nowhere else to go, keeps its slot in the hope of a repair. */
    void rescue(Lease lease, Slot slot, Reason failure) {
        if (!tryToRescue(lease, slot) && lease.stage() == Stage.QUEUED) {
            book.commit(lease, lease.finished(Outcome.failed(failure)));
        }
    }

    boolean tryToRescue(Lease lease, Slot slot) {
        Lease lifted = lease.queued().withoutDelivery();
        try (Draft draft = book.draft()) {
            draft.replace(lease, lifted);
            return planRest(draft, lifted, slot) != null && book.tryToCommit(draft) == null;
        }
    }

    @Nullable
    Lease planRest(Draft draft, Lease lifted, Slot slot) {
        return lifted.type() == LeaseType.DEADLINE
                ? deadlines.plan(draft, lifted, DeadlinePlanner.STEPS)
                : reservations.planRest(draft, lifted, slot);
    }
}
