package haizea.core.accounting.probes;

import static java.util.Objects.requireNonNull;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Probe;
import haizea.core.lease.Capacity;
import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.scheduling.images.ImageCaches;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The MB on the fullest host: its cache, a disk image for each VM that is there, and the memory of suspended VMs. */
final class DiskUsageProbe implements Probe {
    private final Counter usage;
    private final ImageCaches caches;
    private int memoryKind;
    private long[] leaseFiles = {};
    private long[] totals = {};
    private final NavigableMap<Long, Integer> hostsByTotal = new TreeMap<>();

    DiskUsageProbe(Books books, Site site, ImageSettings images) {
        usage = books.counter("Disk usage", false);
        caches = new ImageCaches(images);
        siteChanged(site, List.of(), 0);
    }

    @Override
    public void siteChanged(Site site, Collection<Lease> leases, long now) {
        memoryKind = site.kindOf(Capacity.MEMORY);
        leaseFiles = new long[site.hosts().count()];
        totals = new long[leaseFiles.length];
        hostsByTotal.clear();
        hostsByTotal.put(0L, totals.length);
        leases.forEach(lease -> count(lease, 1));
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        caches.leaseChanged(before, after, now);
        count(before, -1);
        count(after, 1);
        usage.set((double) hostsByTotal.lastKey(), now);
    }

    private void count(Lease lease, int sign) {
        Placement placement = whereItsFilesAre(lease);
        if (placement == null) {
            return;
        }
        DiskImage image = lease.request().image();
        boolean saved = lease.stage() == Stage.SUSPENDING
                || (lease.isSuspended() && lease.stage() != Stage.RUNNING && lease.stage() != Stage.STOPPING);
        for (Run run : placement.runs()) {
            long each = (image == null ? 0 : image.megabytes())
                    + (saved ? run.shape().amount(memoryKind) : 0);
            for (int host = run.firstHost(); host < Math.min(run.endHost(), totals.length); host++) {
                leaseFiles[host] += sign * each * run.vmsPerHost();
                hostsByTotal.computeIfPresent(totals[host], (total, hosts) -> hosts == 1 ? null : hosts - 1);
                totals[host] = leaseFiles[host] + caches.megabytesOn(host);
                hostsByTotal.merge(totals[host], 1, Integer::sum);
            }
        }
    }

    private static @Nullable Placement whereItsFilesAre(Lease lease) {
        if (lease.stage().occupiesHosts()) {
            return lease.slot().placement();
        }
        Delivery delivery = lease.delivery();
        boolean arrived = !lease.isSuspended() && delivery != null && delivery.status() == Delivery.Status.ARRIVED;
        return arrived ? requireNonNull(delivery).placement() : lease.progress().savedOn();
    }
}
