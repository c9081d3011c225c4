package haizea.core.scheduling.reservation;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.search.HostPicker;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import haizea.slottable.Vacancy;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Accepts or rejects, at submission, the leases that are promised an exact start. */
public final class ReservationPlanner {
    private final Site site;
    private final SlotTable table;
    private final SlotPlanner planner;
    private final Preemptor preemptor;
    private final Replanner replanner;
    private final TransferCompactor compactor;

    public ReservationPlanner(
            Site site,
            SlotTable table,
            SlotPlanner planner,
            Preemptor preemptor,
            Replanner replanner,
            TransferCompactor compactor) {
        this.site = site;
        this.table = table;
        this.planner = planner;
        this.preemptor = preemptor;
        this.replanner = replanner;
        this.compactor = compactor;
    }

    /** The lease rejected, or else planned in the draft with the leases that give way to it. */
    public Lease decide(Draft draft, Lease lease) {
        long start = lease.type() == LeaseType.IMMEDIATE
                ? table.now()
                : lease.request().timing().start();
        if (start < table.now()) {
            return lease.finished(Outcome.rejected(ReasonCode.START_IN_PAST.because("its start is in the past")));
        }
        Lease planned = plan(draft, lease, start);
        return planned != null ? planned : lease.finished(refusal(draft, lease, start));
    }

    /** Returns the lease, planned in the draft, or null with no effect. */
    @Nullable
    Lease plan(Draft draft, Lease lease, long start) {
        Lease planned = atOnceOrExactly(draft, lease, start);
        if (planned == null && lease.type() == LeaseType.ADVANCE_RESERVATION) {
            planned = withRoomOnTheLink(draft, lease, start);
        }
        if (planned != null) {
            draft.replace(lease, planned);
            return planned;
        }
        planned = replanner.withoutInterrupting(draft, lease, DeadlinePlanner.STEPS / 2);
        return planned != null ? planned : replanner.interrupting(draft, lease, DeadlinePlanner.STEPS / 2);
    }

    /**
     * Plans what is left of a slot that cannot stay where it was: at the same time or, if its image cannot be there by
     * then, as soon as it can. It keeps its end. Returns the lease, planned in the draft, or null with no effect.
     */
    @Nullable
    public Lease planRest(Draft draft, Lease lifted, Slot slot) {
        for (long start : new long[] {Math.max(table.now(), slot.runStart()), planner.imageArrivalAtLatest(lifted)}) {
            if (start >= slot.runStart() && start < slot.runEnd()) {
                Timing timing = Timing.reservation(table.now(), start, slot.runEnd() - start);
                Lease rest = plan(
                        draft,
                        Lease.submitted(
                                lifted.request().with(timing, lifted.request().nodes()), lifted.arrival()),
                        start);
                if (rest != null) {
                    Lease planned = lifted.with(Stage.PLANNED, rest.plan());
                    planned = rest.delivery() == null ? planned : planned.with(rest.delivery());
                    draft.replace(rest, planned);
                    return planned;
                }
            }
        }
        return null;
    }

    private @Nullable Lease atOnceOrExactly(Draft draft, Lease lease, long start) {
        if (lease.type() == LeaseType.IMMEDIATE) {
            Slot slot = planner.earliest(lease, start, start, false);
            if (slot != null) {
                return planner.planned(lease, slot);
            }
        }
        int mark = draft.mark();
        Lease planned = planner.exactly(lease, start);
        if (planned == null) {
            planned = preemptor.makeRoom(draft, lease, start);
        }
        if (planned == null) {
            draft.rollBackTo(mark);
        }
        return planned;
    }

    private @Nullable Lease withRoomOnTheLink(Draft draft, Lease lease, long start) {
        long seconds = planner.linkSecondsAtMost(lease);
        int mark = draft.mark();
        Lease planned =
                seconds > 0 && compactor.makeRoom(draft, seconds, start) ? atOnceOrExactly(draft, lease, start) : null;
        if (planned == null) {
            draft.rollBackTo(mark);
        }
        return planned;
    }

    private Outcome refusal(Draft draft, Lease lease, long start) {
        Interval window = new Interval(start, start + planner.secondsToFinish(lease));
        int mark = draft.mark();
        preemptor
                .candidates(draft, lease, window)
                .toList()
                .forEach(victim -> draft.replace(victim, preemptor.outOfTheWay(victim, start)));
        Reason reason = planner.hasHostsAt(lease, start)
                ? ReasonCode.IMAGE_TRANSFER.because("its image cannot arrive in time")
                : ReasonCode.NO_ROOM.because(
                        shortage(lease, window) + planner.hostStates().hindrances(lease));
        draft.rollBackTo(mark);
        Slot alternative = planner.earliest(lease, start, NEVER, false);
        return Outcome.rejected(reason).suggesting(alternative == null ? NEVER : alternative.start());
    }

    private String shortage(Lease lease, Interval window) {
        for (Group group : site.groups(lease.request().nodes())) {
            List<Vacancy> vacancies = table.hosts().vacancies(group.each(), window);
            BitSet allowed = planner.hostStates().rules().hostsFor(lease);
            long room = HostPicker.room(allowed == null ? vacancies : Vacancy.within(allowed, true, vacancies));
            if (room < group.count()) {
                return "there is room for " + room + " of " + group.count() + " VMs then"
                        + (planner.hostStates().hindrances(lease).isEmpty() ? shortResources(group, window) : "");
            }
        }
        return "its node-sets do not fit together then";
    }

    private String shortResources(Group group, Interval window) {
        StringJoiner text = new StringJoiner(", ", " (", " of " + site.hosts().count() + " hosts)").setEmptyValue("");
        List<String> resources = site.resources();
        for (int kind = 0; kind < resources.size(); kind++) {
            int hosts = table.hosts().hostsShortOf(kind, group.each().amount(kind), window);
            if (hosts > 0) {
                text.add(resources.get(kind) + " is short on " + hosts);
            }
        }
        return text.toString();
    }
}
