package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.core.policy.FairShare;
import haizea.core.policy.Policies;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.limits.Pricer;
import haizea.core.scheduling.reservation.PromisePlanners;
import haizea.core.scheduling.search.Gangs;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.state.Draft;
import haizea.slottable.SlotTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides on a request, whether it is new, changed or only tried: admission, its type's planner, the limits, its price
 * and its place in the queue. All of it happens in a draft.
 */
final class AdmissionController {
    private final SlotTable table;
    private final Gangs gangs;
    private final Policies policies;
    private final PromisePlanners promises;
    private final Pricer pricer;

    AdmissionController(SiteModel model, PromisePlanners promises, Pricer pricer) {
        table = model.table();
        gangs = model.gangs();
        policies = model.settings().policies();
        this.promises = promises;
        this.pricer = pricer;
    }

    /** Why the site takes no such request from anyone, or null. */
    @Nullable
    Reason objection(LeaseRequest request) {
        Optional<String> objection = policies.admission().objection(request);
        if (objection.isPresent()) {
            return ReasonCode.NOT_ADMITTED.because(objection.get());
        }
        String misfit = gangs.of(request).misfit();
        return misfit == null ? null : ReasonCode.TOO_LARGE_FOR_SITE.because(misfit);
    }

    /** Why a lease without slots cannot be had whatever is planned, or null. */
    @Nullable
    Reason objection(Draft draft, Lease before, Lease asking) {
        Reason objection = objection(asking.request());
        return objection != null ? objection : draft.violationBy(before, asking.queued());
    }

    /**
     * Returns the lease as the draft then has it, queued or planned; or rejected, with no effect.
     *
     * @param before the lease as it is outside the draft
     * @param asking the same with its new request, and without slots
     */
    Lease decide(Draft draft, Lease before, Lease asking) {
        Reason objection = objection(draft, before, asking);
        if (objection != null) {
            return asking.finished(Outcome.rejected(objection));
        }
        int mark = draft.mark();
        Lease planned = switch (asking.type()) {
            case BEST_EFFORT -> asking.queued();
            case DEADLINE -> promises.deadlines().decide(draft, asking);
            case ADVANCE_RESERVATION, IMMEDIATE -> promises.reservations().decide(draft, asking);
        };
        Lease decided = planned.stage() == Stage.FINISHED ? planned : conclude(draft, mark, before, planned);
        if (decided.stage() == Stage.FINISHED) {
            draft.rollBackTo(mark);
        }
        return decided;
    }

    /** Puts a lease for which room was made since the mark in the draft, on its terms; or else returns it rejected. */
    Lease conclude(Draft draft, int mark, Lease before, Lease planned) {
        Lease ranked = ranked(before, planned);
        Reason violation = draft.violationBy(before, ranked);
        if (violation != null) {
            return before.finished(Outcome.rejected(violation));
        }
        Lease decided = pricer.priced(before, ranked, draft, mark);
        if (decided.stage() != Stage.FINISHED) {
            draft.replace(draft.latest(before), decided);
        }
        return decided;
    }

    private Lease ranked(Lease before, Lease lease) {
        FairShare shares = policies.fairShare();
        return shares != null
                        && lease.type() == LeaseType.BEST_EFFORT
                        && (before.stage() == Stage.SUBMITTED || lease.request().exceeds(before.request()))
                ? shares.place(
                        before,
                        lease,
                        policies.limits().of(lease.request().user()).weight(),
                        table.now())
                : lease;
    }
}
