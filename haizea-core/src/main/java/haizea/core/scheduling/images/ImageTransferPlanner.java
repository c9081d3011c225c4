package haizea.core.scheduling.images;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.OverheadRates;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Proposes how a lease's image gets to the hosts that it is to boot on. */
public final class ImageTransferPlanner {
    private final SlotTable table;
    private final ImageSettings settings;
    private final OverheadRates rates;
    private final TransferSchedule transfers;
    private final ImageCaches caches;

    public ImageTransferPlanner(
            SlotTable table, SchedulerSettings settings, TransferSchedule transfers, ImageCaches caches) {
        this.table = table;
        this.settings = settings.images();
        this.rates = settings.rates();
        this.transfers = transfers;
        this.caches = caches;
    }

    /** Whether the lease's next slot is a boot that needs an image. */
    public boolean areNeededBy(Lease lease) {
        return settings.imageOf(lease.request()) != null && !lease.isSuspended();
    }

    public boolean mayBeCached(Lease lease) {
        return !caches.hostsWith(requireNonNull(lease.request().image())).isEmpty();
    }

    /** When the image could be on hosts of which none has it. */
    public long soonestArrival(Lease lease) {
        DiskImage image = requireNonNull(lease.request().image());
        int copies = settings.cacheMegabytes() > 0 ? 1 : lease.request().nodes().count();
        return early(image, seconds(image, copies), table.now()) + seconds(image, copies);
    }

    /**
     * A delivery for a boot at that time. A reservation's is as late as fits, and null if none does. Any other is as
     * early as can be, and may end too late.
     */
    @Nullable
    public Delivery to(Placement placement, Lease lease, long boot) {
        Delivery begun = lease.delivery();
        if (begun != null && begun.placement().equals(placement)) {
            return begun;
        }
        DiskImage image = requireNonNull(lease.request().image());
        BitSet sentVms = lacking(placement, image);
        if (sentVms.isEmpty()) {
            return new Delivery(placement, sentVms, table.now(), table.now(), Delivery.Status.ARRIVED);
        }
        long seconds = seconds(image, sentVms.cardinality());
        long start = lease.type() == LeaseType.ADVANCE_RESERVATION
                ? late(image, seconds, boot)
                : early(image, seconds, boot);
        return start == NEVER
                ? null
                : new Delivery(placement, sentVms, start, start + seconds, Delivery.Status.WAITING);
    }

    /** When the image could be on these hosts. */
    public long arrivalOn(Placement placement, Lease lease) {
        DiskImage image = requireNonNull(lease.request().image());
        long seconds = seconds(image, lacking(placement, image).cardinality());
        return early(image, seconds, table.now()) + seconds;
    }

    public long arrivalAtLatest(Lease lease) {
        long seconds = secondsAtMost(lease);
        return seconds == 0 ? table.now() : transfers.earliest(table.now(), seconds) + seconds;
    }

    /** How long the link is needed if no host has the image. */
    public long secondsAtMost(Lease lease) {
        return areNeededBy(lease)
                ? seconds(
                        requireNonNull(lease.request().image()),
                        lease.request().nodes().count())
                : 0;
    }

    private long early(DiskImage image, long seconds, long boot) {
        long own = seconds == 0 ? table.now() : transfers.earliest(table.now(), seconds);
        Map.Entry<Long, TransferSchedule.Transfer> shared =
                mayJoin() ? transfers.of(image, table.now()).firstEntry() : null;
        return shared != null
                        && isAsLong(shared.getValue(), seconds)
                        && shared.getKey() <= Math.max(own, boot - seconds)
                ? shared.getKey()
                : own;
    }

    private long late(DiskImage image, long seconds, long boot) {
        Map.Entry<Long, TransferSchedule.Transfer> shared =
                mayJoin() ? transfers.of(image, table.now()).floorEntry(boot - seconds) : null;
        if (shared != null && isAsLong(shared.getValue(), seconds)) {
            return shared.getKey();
        }
        return seconds == 0 ? boot : transfers.latest(table.now(), boot, seconds);
    }

    /** It may differ if the transfer was planned before the bandwidth was changed. */
    private static boolean isAsLong(TransferSchedule.Transfer transfer, long seconds) {
        return transfer.end() - transfer.start() == seconds;
    }

    private boolean mayJoin() {
        return settings.multicast() && settings.mayJoin();
    }

    private long seconds(DiskImage image, int copies) {
        return settings.forcedSeconds().orElse(rates.linkSeconds(image.megabytes()))
                * (settings.multicast() ? 1 : copies);
    }

    /** With caches, one copy serves all the VMs of a host. */
    private BitSet lacking(Placement placement, DiskImage image) {
        BitSet vms = new BitSet();
        if (settings.cacheMegabytes() == 0) {
            vms.set(0, placement.vms());
            return vms;
        }
        BitSet cached = caches.hostsWith(image);
        BitSet served = new BitSet();
        int firstVm = 0;
        for (Run run : placement.runs()) {
            for (int host = cached.nextClearBit(run.firstHost());
                    host < run.endHost();
                    host = cached.nextClearBit(host + 1)) {
                if (!served.get(host)) {
                    vms.set(firstVm + (host - run.firstHost()) * run.vmsPerHost());
                }
            }
            if (!placement.ascends()) {
                served.set(run.firstHost(), run.endHost());
            }
            firstVm += run.vms();
        }
        return vms;
    }
}
