package haizea.core.scheduling;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.reservation.DeadlinePlanner;
import haizea.core.scheduling.reservation.PromisePlanners;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;

/** Gives a lease another duration, start, deadline or size, or ends it. A refused change changes nothing. */
final class LeaseUpdater {
    /** Why not. It never leaves this class. */
    private static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        private final transient Outcome outcome;

        Refused(ReasonCode code, String text) {
            this(Outcome.rejected(code.because(text)));
        }

        Refused(Outcome outcome) {
            super(outcome.reason(), null, false, false);
            this.outcome = outcome;
        }
    }

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final Preemptor preemptor;
    private final AdmissionController admission;
    private final DeadlinePlanner deadlines;
    private final Overheads overheads;

    LeaseUpdater(SiteModel model, LeaseBook book, PromisePlanners promises, AdmissionController admission) {
        table = model.table();
        planner = model.planner();
        overheads = model.overheads();
        this.book = book;
        preemptor = promises.preemptor();
        deadlines = promises.deadlines();
        this.admission = admission;
    }

    boolean endEarly(int id) {
        Lease lease = book.find(id);
        if (lease == null || lease.stage() != Stage.RUNNING) {
            return false;
        }
        book.commit(lease, Lifecycle.stopped(lease, Slot.Ending.FINISH, table.now(), table.now()));
        return true;
    }

    boolean end(int id, Outcome outcome) {
        Lease lease = book.find(id);
        if (lease == null || lease.outcome() != null) {
            return false;
        }
        if (lease.stage().occupiesHosts()) {
            long end = Math.min(
                    lease.slot().end(),
                    table.now() + overheads.shutdown(lease.slot().placement().vms()));
            book.commit(
                    lease,
                    Lifecycle.stopped(lease, Slot.Ending.ABORT, table.now(), end)
                            .with(outcome));
        } else {
            book.commit(lease, lease.finished(outcome));
        }
        return true;
    }

    /** Empty if the change was made. */
    Optional<Outcome> change(int id, UnaryOperator<LeaseRequest> change) {
        Lease lease = book.find(id);
        if (lease == null || lease.outcome() != null || Lifecycle.isEnding(lease)) {
            return Optional.of(Outcome.rejected(ReasonCode.WRONG_STATE.because("it has finished")));
        }
        LeaseRequest had = lease.request();
        LeaseRequest asked = change.apply(had.withOverride(null));
        LeaseRequest wanted =
                !asked.overridesLimits() && asked.isWithin(had) ? asked.withOverride(had.overriddenBy()) : asked;
        if (wanted.equals(had)) {
            return Optional.empty();
        }
        try (Draft draft = book.draft()) {
            Outcome refusal = decide(draft, lease, wanted).outcome();
            if (refusal == null) {
                book.commit(draft);
            }
            return Optional.ofNullable(refusal);
        } catch (Refused refusal) {
            return Optional.of(refusal.outcome);
        }
    }

    private Lease decide(Draft draft, Lease lease, LeaseRequest wanted) throws Refused {
        if (wanted.withOverride(null).equals(lease.request().withOverride(null))) {
            return admission.conclude(draft, 0, lease, lease.asking(wanted));
        }
        boolean waits = lease.stage() == Stage.QUEUED || lease.stage() == Stage.PLANNED;
        if (waits && !lease.isSuspended() && !lease.progress().hasRun()) {
            Lease lifted = lease.queued().withoutDelivery().asking(wanted);
            draft.replace(lease, lifted);
            return admission.decide(draft, lease, lifted);
        }
        if (wanted.timing().start() != lease.request().timing().start()) {
            throw new Refused(ReasonCode.WRONG_STATE, "it has begun, so it cannot be moved");
        }
        Reason objection =
                wanted.exceeds(lease.request()) ? admission.objection(draft, lease, lease.asking(wanted)) : null;
        if (objection != null) {
            throw new Refused(Outcome.rejected(objection));
        }
        if (wanted.timing().duration() <= lease.progressAt(table.now()).ranSeconds()) {
            throw new Refused(ReasonCode.WRONG_STATE, "it has run for longer than that already; end it instead");
        }
        return admission.conclude(draft, 0, lease, begun(draft, resized(draft, lease, wanted.nodes()), wanted));
    }

    /** The last VMs stop, or more start, at once. */
    private Lease resized(Draft draft, Lease lease, Nodes nodes) throws Refused {
        if (nodes.equals(lease.request().nodes())) {
            return lease;
        }
        if (lease.stage() != Stage.RUNNING
                || lease.plan().size() > 1
                || lease.slot().ending() != Slot.Ending.FINISH) {
            throw new Refused(
                    ReasonCode.WRONG_STATE,
                    "a lease that has begun can be resized only while it runs, and is to run to its end");
        }
        LeaseRequest request = lease.request().with(lease.request().timing(), nodes);
        Placement placement = planner.resized(lease, request);
        if (placement == null) {
            throw new Refused(
                    ReasonCode.NO_ROOM,
                    "there is no room for "
                            + (nodes.count() - lease.request().nodes().count()) + " more VMs until its end");
        }
        Lease resized = Lifecycle.goingOnAt(lease, placement, table.now()).asking(request);
        draft.replace(lease, resized);
        return resized;
    }

    private Lease begun(Draft draft, Lease lease, LeaseRequest wanted) throws Refused {
        Lease asking = lease.asking(wanted);
        if (wanted.timing().equals(lease.request().timing())) {
            return asking;
        }
        boolean runs = lease.stage() == Stage.RUNNING || lease.stage() == Stage.RESUMING;
        boolean hasFixedTimes = lease.type() == LeaseType.ADVANCE_RESERVATION || lease.type() == LeaseType.IMMEDIATE;
        if (!runs && (hasFixedTimes || (lease.stage() != Stage.QUEUED && lease.stage() != Stage.PLANNED))) {
            throw new Refused(
                    ReasonCode.WRONG_STATE, "it is " + lease.state().label() + " just now; try again in a moment");
        }
        if (hasFixedTimes) {
            return endingLater(
                    draft,
                    asking,
                    wanted.timing().duration() - lease.request().timing().duration());
        }
        Lease lifted =
                runs ? asking.with(lease.stage(), List.of(lease.slot())).withoutWaitingDelivery() : asking.queued();
        draft.replace(lease, lifted);
        if (runs) {
            lifted = asLongAsItsHostsAllow(draft, lifted);
        }
        Lease planned = lease.type() == LeaseType.DEADLINE ? deadlines.planRest(draft, lifted) : lifted;
        if (planned == null) {
            throw new Refused(ReasonCode.DEADLINE_UNREACHABLE, "no way was found to end it by its deadline");
        }
        return planned;
    }

    /** A lease that was to finish is never made to lose its work. */
    private Lease asLongAsItsHostsAllow(Draft draft, Lease lease) throws Refused {
        Slot slot = requireNonNullElse(
                planner.extended(lease), planner.leavingBy(lease, lease.slot().end()));
        if (slot.ending() == Slot.Ending.RESTART && lease.slot().ending() != Slot.Ending.RESTART) {
            throw taken(slot.runEnd() - lease.slot().runEnd());
        }
        Lease longer = lease.with(lease.stage(), List.of(slot));
        draft.replace(lease, longer);
        return longer;
    }

    private Lease endingLater(Draft draft, Lease lease, long more) throws Refused {
        Slot slot = lease.slot();
        if (slot.runEnd() + more <= table.now()) {
            throw new Refused(ReasonCode.WRONG_STATE, "that end has passed; end it instead");
        }
        Lease changed = lease.with(
                lease.stage(), List.of(slot.endingWith(slot.ending(), slot.runEnd() + more, slot.end() + more)));
        if (more > 0) {
            Interval added = new Interval(slot.end(), slot.end() + more);
            LongSupplier freeUntil = () -> table.hosts().freeUntil(slot.placement(), added);
            if (freeUntil.getAsLong() < added.end()
                    && preemptor.makeRoom(
                                    draft, lease, added, () -> freeUntil.getAsLong() < added.end() ? null : changed)
                            == null) {
                throw taken(freeUntil.getAsLong() - slot.end());
            }
        }
        return changed;
    }

    private static Refused taken(long seconds) {
        return new Refused(
                ReasonCode.NO_ROOM,
                "its hosts are needed by others"
                        + (seconds > 0 ? "; it can be extended by " + seconds + " s at most" : " from its end"));
    }
}
