package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import java.util.List;

/** Passes the scheduler's changes to several probes, and closes each lease for them once. */
public final class Observers extends ProbeGroup {
    public Observers(List<? extends Probe> probes) {
        super(probes);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        super.leaseChanged(before, after, now);
        if (after.stage() == Stage.FINISHED) {
            leaseClosed(after, now);
        }
    }

    /** Ends the run. Leases that have not finished are closed as they stand, with the run under way counted. */
    public void endRun(List<Lease> unfinished, long now) {
        for (Lease lease : unfinished) {
            leaseClosed(lease.with(lease.stage(), lease.plan(), lease.progressAt(now)), now);
        }
        runEnded(now);
    }
}
