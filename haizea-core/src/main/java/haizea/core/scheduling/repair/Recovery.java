package haizea.core.scheduling.repair;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Progress;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.policy.FairShare;
import haizea.core.policy.Policies;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.reservation.DeadlinePlanner;
import haizea.core.scheduling.reservation.PromisePlanners;
import haizea.core.scheduling.reservation.ReservationPlanner;
import haizea.core.scheduling.search.Gangs;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Puts stored leases back in the slot table, and settles what an outage, a clock step or a changed site did to
 * them.
 */
public final class Recovery {
    private final SlotTable table;
    private final LeaseBook book;
    private final Gangs gangs;
    private final Policies policies;

    private final ReservationPlanner reservations;
    private final DeadlinePlanner deadlines;
    private final LeaseListener listener;
    private final Map<Integer, Lease> stored = new HashMap<>();
    private final SortedMap<Integer, String> report = new TreeMap<>();

    public Recovery(SiteModel model, LeaseBook book, PromisePlanners promises, LeaseListener listener) {
        table = model.table();
        gangs = model.gangs();
        policies = model.settings().policies();
        this.book = book;
        reservations = promises.reservations();
        deadlines = promises.deadlines();
        this.listener = listener;
    }

    /** VMs that are up keep their hosts first, then promises, then promises that must move, then the queue. */
    public SortedMap<Integer, String> restore(Collection<Lease> leases, long storedAt, Predicate<Lease> cameUp) {
        List<Lease> current = new ArrayList<>();
        for (Lease asStored : leases) {
            stored.put(asStored.id(), asStored);
            // A live migration does not outlast the server. The VM still has its old host.
            Lease lease = asStored.move() == null ? asStored : asStored.moving(null);
            lease = storedAt > table.now() ? rewound(lease, table.now() - storedAt) : lease;
            current.add(onThisSite(caughtUp(lease, cameUp)));
        }
        current.sort(Comparator.comparing((Lease lease) -> !lease.stage().occupiesHosts())
                .thenComparingLong(Lease::arrival));
        List<Lease> displaced = new ArrayList<>();
        List<Lease> waiting = new ArrayList<>();
        for (Lease lease : current) {
            if (lease.type() == LeaseType.BEST_EFFORT && !lease.stage().occupiesHosts()) {
                waiting.add(lease);
            } else if (lacksItsSlot(lease) || !adopt(lease)) {
                displaced.add(lease);
            }
        }
        // Those with an exact time have no choice, so they choose first.
        displaced.sort(Comparator.comparing(lease -> lease.type() == LeaseType.DEADLINE));
        displaced.forEach(this::replace);
        waiting.forEach(this::adoptWaiting);
        stored.clear();
        return report;
    }

    /** Its reservation is no promise, so it is held to the limits as they now are. */
    private void adoptWaiting(Lease waiting) {
        FairShare shares = policies.fairShare();
        LeaseRequest request = waiting.request();
        Lease lease = shares == null || waiting.queueTime() != NEVER || waiting.stage() == Stage.FINISHED
                ? waiting
                : shares.place(
                        Lease.submitted(request, waiting.arrival()),
                        waiting,
                        policies.limits().of(request.user()).weight(),
                        request.timing().submit());
        if (!adopt(lease.queued(), lease)) {
            adopt(lease.queued().withoutDelivery());
        }
    }
    /** After the clock went back, VMs that are up still get just the time that they had left. */
    private static Lease rewound(Lease lease, long step) {
        List<Slot> plan = new ArrayList<>(lease.plan());
        if (lease.stage().occupiesHosts()) {
            plan.set(0, lease.slot().shiftedBy(step));
        }
        return lease.with(lease.stage(), List.copyOf(plan), lease.progress().shiftedBy(step));
    }

    /** VMs that were up followed their plan. Nothing started while nobody was there to start it. */
    private Lease caughtUp(Lease before, Predicate<Lease> cameUp) {
        long now = table.now();
        boolean runs = before.stage() == Stage.RESUMING || before.stage() == Stage.RUNNING;
        if (runs && before.slot().runEnd() <= now && !cameUp.test(before)) {
            return missed(before);
        }
        Lease lease = before;
        while (lease.nextEvent() < now && (lease.stage().occupiesHosts() || isSending(lease))) {
            lease = Lifecycle.step(lease);
        }
        if (lease.nextEvent() >= now) {
            return lease;
        }
        if (lease.type() == LeaseType.BEST_EFFORT || lease.type() == LeaseType.DEADLINE) {
            return lease.queued();
        }
        Slot slot = lease.slot();
        if (slot.runEnd() <= now) {
            return fail(lease, ReasonCode.OUTAGE.because("its time passed while the server was down"));
        }
        if (lease.state() == LeaseState.SCHEDULED) {
            return lease.withoutDelivery().with(Stage.QUEUED, lease.plan());
        }

        report.put(
                lease.id(),
                "starts " + (now - slot.start()) + " s late, because the server was down, and keeps its end");
        return lease.planned(new Slot(slot.placement(), now, now, now, slot.runEnd(), slot.end(), slot.ending()));
    }

    /** A run that was only planned counts for nothing. */
    private Lease missed(Lease lease) {
        String reason = "its VMs did not come up in its time";
        if (lease.type() != LeaseType.BEST_EFFORT && lease.type() != LeaseType.DEADLINE) {
            return fail(lease.with(Stage.PLANNED, lease.plan()), ReasonCode.VM_FAILED.because(reason));
        }
        report.put(lease.id(), "is planned again: " + reason);
        return lease.queued();
    }

    /** A transfer that had begun went on by itself. */
    private static boolean isSending(Lease lease) {
        Delivery delivery = lease.delivery();
        return delivery != null && delivery.status() == Delivery.Status.SENDING;
    }

    /** A promise that has to be planned anew. A reservation keeps its old slot meanwhile, to know its times. */
    private static boolean lacksItsSlot(Lease lease) {
        return lease.stage() == Stage.QUEUED;
    }

    private Lease onThisSite(Lease stored) {
        Delivery delivery = stored.delivery();
        Lease lease = delivery == null || gangs.siteHolds(delivery.placement()) ? stored : stored.withoutDelivery();
        if (lease.stage() == Stage.FINISHED) {
            return lease;
        }
        String misfit = gangs.of(lease.request()).misfit();
        if (misfit != null) {
            return isOver(lease)
                    ? over(lease)
                    : fail(lease, ReasonCode.SITE_CHANGED.because("the site has changed: " + misfit));
        }
        Placement savedOn = lease.progress().savedOn();
        if (savedOn == null || gangs.siteHolds(savedOn)) {
            return lease;
        }
        return lease.stage().occupiesHosts()
                ? lease.with(
                        lease.stage(),
                        lease.plan(),
                        lease.progress().withSavedOn(lease.slot().placement()))
                : startingOver(lease);
    }

    /** For a lease whose hosts are gone or smaller. */
    private void replace(Lease lease) {
        if (isOver(lease)) {
            adopt(over(lease));
        } else if (lease.type() == LeaseType.BEST_EFFORT) {
            adopt(startingOver(lease));
        } else if (lease.type() == LeaseType.DEADLINE) {
            adopt(replanned(
                    lease.stage().occupiesHosts()
                            ? startingOver(lease)
                            : lease.queued().withoutDelivery()));
        } else {
            adopt(moved(lease));
        }
    }

    private Lease replanned(Lease lease) {
        try (Draft draft = book.draft()) {
            Lease planned = deadlines.plan(draft, lease, DeadlinePlanner.STEPS);
            return planned == null
                    ? fail(
                            lease,
                            ReasonCode.DEADLINE_UNREACHABLE.because(
                                    "it can no longer meet its deadline, after an outage or a change of the site"))
                    : keepingRoom(draft, planned);
        }
    }

    private Lease moved(Lease lease) {
        try (Draft draft = book.draft()) {
            return moved(draft, lease);
        }
    }

    private Lease moved(Draft draft, Lease lease) {
        Lease planned = reservations.planRest(
                draft,
                lease.with(Stage.QUEUED, List.of(), lease.progressAt(table.now()))
                        .withoutDelivery(),
                lease.slot());
        if (planned == null) {
            return fail(
                    lease,
                    lacksItsSlot(lease)
                            ? ReasonCode.OUTAGE.because("its image could not be sent while the server was down")
                            : ReasonCode.SITE_CHANGED.because(
                                    "the site has changed, and has no room for it at its time"));
        }
        long late = planned.slot().start() - lease.slot().runStart();
        report.put(
                lease.id(),
                lacksItsSlot(lease)
                        ? "has a new transfer, and starts " + late + " s late, because the server was down"
                        : "moves to other hosts, because the site has changed");
        return keepingRoom(draft, planned);
    }

    /** Commits the moves that made room for a lease, and leaves that room for adopting it. */
    private Lease keepingRoom(Draft draft, Lease planned) {
        draft.withdraw(planned);
        book.commit(draft);
        return planned;
    }

    private boolean isOver(Lease lease) {
        Slot.Ending ending = lease.stage().occupiesHosts() ? lease.slot().ending() : Slot.Ending.SUSPEND;
        return (ending == Slot.Ending.FINISH || ending == Slot.Ending.ABORT)
                && lease.slot().runEnd() <= table.now();
    }

    private Lease over(Lease lease) {
        return stopped(lease).finished(requireNonNullElse(lease.outcome(), Outcome.DONE));
    }

    private Lease fail(Lease lease, Reason reason) {
        report.put(lease.id(), "has failed: " + reason.text());
        return stopped(lease).finished(Outcome.failed(reason));
    }

    private Lease stopped(Lease lease) {
        return lease.with(Stage.STOPPING, lease.plan(), lease.progressAt(table.now()));
    }

    private Lease startingOver(Lease lease) {
        report.put(lease.id(), "starts over, because the site has changed");
        return lease.with(Stage.QUEUED, List.of(), Progress.NONE).withoutDelivery();
    }

    private boolean adopt(Lease lease) {
        return adopt(lease, lease);
    }

    @SuppressWarnings("ReferenceEquality") // A lease that nothing touched is still the stored object.
    private boolean adopt(Lease granted, Lease lease) {
        if (!book.adopt(granted, lease)) {
            return false;
        }
        Lease before = requireNonNull(stored.get(lease.id()));
        if (before != lease) {
            FairShare shares = policies.fairShare();
            if (shares != null) {
                shares.countUse(before, lease, table.now());
            }
            listener.leaseChanged(before, lease, table.now());
        }
        return true;
    }
}
