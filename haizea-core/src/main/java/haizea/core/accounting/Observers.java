package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.scheduling.LeaseListener;
import java.util.List;

/** Passes the scheduler's changes to several probes, and closes each lease for them once. */
public final class Observers implements LeaseListener {
    private final Probe[] probes;

    public Observers(List<? extends Probe> probes) {
        this.probes = probes.toArray(new Probe[0]);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        for (Probe probe : probes) {
            probe.leaseChanged(before, after, now);
        }
        if (after.stage() == Stage.FINISHED) {
            close(after, now);
        }
    }

    /** Ends the run. Leases that have not finished are closed as they stand, with the run under way counted. */
    public void endRun(List<Lease> unfinished, long now) {
        for (Lease lease : unfinished) {
            close(lease.with(lease.stage(), lease.plan(), lease.progressAt(now)), now);
        }
        for (Probe probe : probes) {
            probe.runEnded(now);
        }
    }

    private void close(Lease lease, long now) {
        for (Probe probe : probes) {
            probe.leaseClosed(lease, now);
        }
    }

    @Override
    public void loadReported(int lease, double[] percent, long now) {
        for (Probe probe : probes) {
            probe.loadReported(lease, percent, now);
        }
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        for (Probe probe : probes) {
            probe.hostChanged(host, isUp, now);
        }
    }
}
