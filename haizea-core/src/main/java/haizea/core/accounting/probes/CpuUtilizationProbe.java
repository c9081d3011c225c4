package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Probe;
import haizea.core.accounting.RunTotals;
import haizea.core.lease.Lease;
import haizea.core.lease.Site;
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

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        long change = RunTotals.cpuChange(before, after);
        if (change != 0) {
            runningCpu += change;
            utilization.set((double) runningCpu / siteCpu, now);
        }
    }
}
