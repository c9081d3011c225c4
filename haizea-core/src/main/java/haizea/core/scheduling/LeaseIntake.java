package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Stage;
import haizea.core.scheduling.limits.Pricer;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Takes in new requests, alone or as a series, each time in one draft. */
final class LeaseIntake {
    private final LeaseBook book;
    private final AdmissionController admission;
    private final Pricer pricer;
    private final EventLoop loop;
    private long arrivals;

    LeaseIntake(LeaseBook book, AdmissionController admission, Pricer pricer, EventLoop loop) {
        this.book = book;
        this.admission = admission;
        this.pricer = pricer;
        this.loop = loop;
    }

    /** New leases count as having come after these. */
    void continueAfter(Collection<Lease> leases) {
        for (Lease lease : leases) {
            arrivals = Math.max(arrivals, lease.arrival() + 1);
        }
    }

    /** Returns each lease as it was decided. If all are needed and one is rejected, nothing is committed. */
    List<Lease> submit(List<LeaseRequest> requests, boolean needsAll) {
        try (Draft draft = book.draft()) {
            List<Lease> decisions = new ArrayList<>(requests.size());
            boolean anyRejected = false;
            for (LeaseRequest request : requests) {
                Lease decided = decide(draft, Lease.submitted(request, arrivals + decisions.size()));
                anyRejected |= decided.stage() == Stage.FINISHED;
                decisions.add(decided);
            }
            if (needsAll && anyRejected) {
                return decisions;
            }
            // A later one may have moved an earlier one's transfer.
            decisions.replaceAll(draft::latest);
            if (draft.netChanges().size() > decisions.size()) {
                loop.roomMayBeFree();
            }
            arrivals += decisions.size();
            book.commit(draft);
            decisions.forEach(pricer::offered);
            return decisions;
        }
    }

    private Lease decide(Draft draft, Lease lease) {
        if (book.find(lease.id()) != null || draft.changed(lease.id()) != null) {
            throw new IllegalArgumentException("There is already a lease " + lease.id());
        }
        Lease decided = admission.decide(draft, lease, lease);
        if (decided.stage() == Stage.FINISHED) {
            draft.replace(lease, decided);
        }
        return decided;
    }
}
