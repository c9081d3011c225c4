package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import java.util.Collection;
import java.util.List;

/** Tells several probes everything, in order. */
public class ProbeGroup implements Probe {
    private final Probe[] probes;

    public ProbeGroup(List<? extends Probe> probes) {
        this.probes = probes.toArray(new Probe[0]);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        for (Probe probe : probes) {
            probe.leaseChanged(before, after, now);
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

    @Override
    public void leaseClosed(Lease lease, long now) {
        for (Probe probe : probes) {
            probe.leaseClosed(lease, now);
        }
    }

    @Override
    public void siteChanged(Site site, Collection<Lease> leases, long now) {
        for (Probe probe : probes) {
            probe.siteChanged(site, leases, now);
        }
    }

    @Override
    public void runEnded(long now) {
        for (Probe probe : probes) {
            probe.runEnded(now);
        }
    }
}
