package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.reservation.DeadlinePlanner;
import haizea.core.scheduling.reservation.ReservationPlanner;
import haizea.core.scheduling.search.Gangs;
import haizea.core.scheduling.state.Draft;
import haizea.slottable.SlotTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides on a request, whether it is new, changed or only tried: admission, limits, then its type's planner. */
final class AdmissionController {
    private final SlotTable table;
    private final AdmissionPolicy admission;
    private final Gangs gangs;
    private final Quotas quotas;
    private final ReservationPlanner reservations;
    private final DeadlinePlanner deadlines;

    AdmissionController(
            SlotTable table,
            AdmissionPolicy admission,
            Gangs gangs,
            Quotas quotas,
            ReservationPlanner reservations,
            DeadlinePlanner deadlines) {
        this.table = table;
        this.admission = admission;
        this.gangs = gangs;
        this.quotas = quotas;
        this.reservations = reservations;
        this.deadlines = deadlines;
    }

    /** Why the request cannot be had whatever is planned, or null. */
    @Nullable
    Reason objection(LeaseRequest request, double otherVmSeconds) {
        Reason objection = admission
                .objection(request)
                .map(ReasonCode.NOT_ADMITTED::because)
                .or(() -> Optional.ofNullable(gangs.of(request).misfit()).map(ReasonCode.TOO_LARGE_FOR_SITE::because))
                .orElse(null);
        return objection != null ? objection : quotas.objection(request, otherVmSeconds, table.now());
    }

    /** For a lease without slots. Returns it queued, planned in the draft, or rejected with no effect. */
    Lease decide(Draft draft, Lease lease, double otherVmSeconds) {
        Reason objection = objection(lease.request(), otherVmSeconds);
        if (objection != null) {
            return lease.finished(Outcome.rejected(objection));
        }
        int mark = draft.mark();
        Lease decided = switch (lease.type()) {
            case BEST_EFFORT -> lease.queued();
            case DEADLINE -> deadlines.decide(draft, lease);
            case ADVANCE_RESERVATION, IMMEDIATE -> reservations.decide(draft, lease);
        };
        Reason crowding = quotas.exceededLimit(decided);
        if (crowding != null || decided.stage() == Stage.FINISHED) {
            draft.rollBackTo(mark);
        }
        return crowding == null ? decided : lease.finished(Outcome.rejected(crowding));
    }
}
