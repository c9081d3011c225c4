package haizea.core.scheduling.reservation;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.search.SearchBudget;
import haizea.core.scheduling.search.SlotChains;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Accepts or rejects deadline leases at submission, and moves them up when room comes free. */
public final class DeadlinePlanner {
    /** The most effort for one decision, in steps of the slot table. */
    public static final long STEPS = 400_000;

    /** A refusal tries many deadlines, each with the least effort of a decision. What that accepts, more does too. */
    private static final long STEPS_FOR_EACH_TRY = STEPS / 32;

    private static final long STEPS_FOR_ADVICE = STEPS / 4;

    private final SearchBudget movingUp = new SearchBudget(500, STEPS / 4, 100 * STEPS);
    private final SearchBudget deciding = new SearchBudget(2000, STEPS, 500 * STEPS);
    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final SlotChains chains;
    private final Preemptor preemptor;
    private final Replanner replanner;
    private final boolean maySplit;

    public DeadlinePlanner(
            SlotTable table,
            LeaseBook book,
            SlotPlanner planner,
            Preemptor preemptor,
            Replanner replanner,
            SchedulerSettings settings) {
        this.table = table;
        this.book = book;
        this.planner = planner;
        this.chains = new SlotChains(table, planner, Long.MAX_VALUE);
        this.preemptor = preemptor;
        this.replanner = replanner;
        this.maySplit = settings.splitsDeadlineLeases();
    }

    /** The lease rejected, or else planned in the draft with the leases that move for it. */
    public Lease decide(Draft draft, Lease lease) {
        long before = table.steps();
        long steps = Math.max(STEPS_FOR_EACH_TRY, deciding.nextRound());
        Lease decided = plan(draft, lease, steps);
        if (decided == null) {
            String reason = isLongEnough(lease)
                    ? "no way was found to end it by its deadline"
                    : "its duration does not fit between its start and its deadline";
            decided = lease.finished(Outcome.rejected(ReasonCode.DEADLINE_UNREACHABLE.because(reason))
                    .suggesting(earliestAcceptable(draft, lease, steps)));
        }
        deciding.spend(table.steps() - before);
        return decided;
    }

    /** From the gentlest means to the harshest. Returns the lease, planned in the draft, or null with no effect. */
    @Nullable
    public Lease plan(Draft draft, Lease lease, long steps) {
        if (!isLongEnough(lease)) {
            return null;
        }
        Lease planned = chains.complete(lease, lease.request().timing().deadline(), maySplit);
        if (planned != null) {
            draft.replace(lease, planned);
            return planned;
        }
        return planByMoving(draft, lease, steps);
    }

    /** As {@link #plan}, for a lease that may be in a slot. Nobody moves for one that is. */
    @Nullable
    public Lease planRest(Draft draft, Lease lifted) {
        if (lifted.plan().isEmpty()) {
            return plan(draft, lifted, STEPS);
        }
        Lease planned = chains.complete(lifted, lifted.request().timing().deadline(), maySplit);
        if (planned != null) {
            draft.replace(lifted, planned);
        }
        return planned;
    }

    private @Nullable Lease planByMoving(Draft draft, Lease lease, long steps) {
        Lease planned = replanner.withoutInterrupting(draft, lease, steps / 2);
        if (planned == null) {
            planned = preemptingBestEffort(draft, lease);
        }
        return planned != null ? planned : replanner.interrupting(draft, lease, steps / 2);
    }

    /** As late as it can, if it can, which leaves its victims the most time; an early end still moves it up. */
    private @Nullable Lease preemptingBestEffort(Draft draft, Lease lease) {
        Interval window = new Interval(from(lease), lease.request().timing().deadline());
        List<Lease> victims = preemptor.candidates(draft, lease, window).toList();
        if (victims.isEmpty()) {
            return null;
        }
        int mark = draft.mark();
        Lease planned = preemptor.makeRoom(draft, lease, window.end() - lease.remainingSeconds());
        if (planned == null) {
            draft.rollBackTo(mark);
            victims.forEach(victim -> draft.replace(victim, preemptor.outOfTheWay(victim, window.start())));
            Lease atBest = chains.complete(lease, window.end(), false);
            draft.rollBackTo(mark);
            planned = atBest == null
                    ? null
                    : preemptor.makeRoom(draft, lease, atBest.slot().start());
        }
        if (planned == null || SlotChains.end(planned) > window.end()) {
            draft.rollBackTo(mark);
            return null;
        }
        draft.replace(lease, planned);
        return planned;
    }

    /** By bisection, between the deadline that failed and the end that the lease would have with nobody moved. */
    private long earliestAcceptable(Draft draft, Lease lease, long steps) {
        Lease unhurried = chains.complete(lease, NEVER, maySplit);
        if (unhurried == null) {
            return NEVER;
        }
        Timing timing = lease.request().timing();
        long refused = Math.max(timing.deadline(), from(lease) + timing.duration() - 1);
        long accepted = SlotChains.end(unhurried);
        long limit = table.steps() + (steps < STEPS ? 0 : STEPS_FOR_ADVICE);
        int mark = draft.mark();
        while (accepted - refused > 1 && table.steps() < limit) {
            long deadline = refused + (accepted - refused) / 2;
            Timing relaxed = Timing.byDeadline(timing.submit(), timing.start(), timing.duration(), deadline);
            if (planByMoving(
                            draft,
                            Lease.submitted(
                                    lease.request()
                                            .with(relaxed, lease.request().nodes()),
                                    lease.arrival()),
                            STEPS_FOR_EACH_TRY)
                    == null) {
                refused = deadline;
            } else {
                accepted = deadline;
                draft.rollBackTo(mark);
            }
        }
        return accepted;
    }

    /** After room came free: each lease takes a plan that ends sooner, if there is one, the most urgent first. */
    public void moveUp() {
        long steps = book.deadlineLeaseCount() == 0 ? 0 : movingUp.nextRound();
        if (steps == 0) {
            return;
        }
        long before = table.steps();
        long limit = before + steps;
        List<Lease> leases = book.deadlineLeases()
                .filter(lease -> lease.plan().size() > 1
                        || (lease.stage() == Stage.PLANNED && lease.slot().start() > from(lease)))
                .sorted(Comparator.comparingLong(
                        lease -> lease.request().timing().deadline()))
                .toList();
        for (int i = 0; i < leases.size() && table.steps() < limit; i++) {
            Lease lease = leases.get(i);
            if (lease.plan().size() > 1 || planner.mayStartSooner(lease, from(lease), NEVER, maySplit)) {
                moveUp(lease);
            }
        }
        movingUp.spend(table.steps() - before + book.deadlineLeaseCount());
    }

    private void moveUp(Lease lease) {
        try (Draft draft = book.draft()) {
            Lease lifted = SlotChains.lifted(lease);
            draft.replace(lease, lifted);
            Lease sooner = chains.complete(lifted, SlotChains.end(lease) - 1, maySplit);
            if (sooner != null) {
                draft.replace(lifted, sooner);
                book.commit(draft);
            }
        }
    }

    private boolean isLongEnough(Lease lease) {
        return from(lease) + lease.remainingSeconds()
                <= lease.request().timing().deadline();
    }

    private long from(Lease lease) {
        return Math.max(table.now(), lease.request().timing().start());
    }
}
