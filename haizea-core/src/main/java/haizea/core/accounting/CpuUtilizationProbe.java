package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import java.util.Collection;

/** The share of the site's CPU that running VMs have. */
final class CpuUtilizationProbe implements Probe {
    private final Counter utilization;
    private double siteCpu;
    private long runningCpu;

    CpuUtilizationProbe(Books books, Site site) {
        utilization = books.counter("CPU utilization", true);
        siteCpu = (double) Math.max(1, site.hosts().totalCpu());
    }

    @Override
    public void siteChanged(Site site, Collection<Lease> leases, long now) {
        siteCpu = (double) Math.max(1, site.hosts().totalCpu());
        utilization.set((double) runningCpu / siteCpu, now);
    }

    /** By how much a change alters the CPU of running VMs. */
    static long change(Lease before, Lease after) {
        return runningCpu(after) - runningCpu(before);
    }

    private static long runningCpu(Lease lease) {
        return lease.stage() == Stage.RUNNING ? lease.request().nodes().totalCpu() : 0;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        long change = change(before, after);
        if (change != 0) {
            runningCpu += change;
            utilization.set((double) runningCpu / siteCpu, now);
        }
    }
}
