package haizea.core.scheduling.images;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The repository's link, which carries one transfer at a time. The leases of a multicast share one. */
public final class TransferSchedule {
    public record Transfer(DiskImage image, long start, long end, Set<Integer> leases) {}

    private final NavigableMap<Long, Transfer> transfers = new TreeMap<>();
    private final Map<DiskImage, NavigableMap<Long, Transfer>> byImage = new HashMap<>();

    /** Follows a change of a lease. Returns false, with no effect, if its new transfer would overlap another. */
    public boolean replace(Lease from, Lease to) {
        Delivery old = onLink(from);
        Delivery next = onLink(to);
        if (old != null) {
            remove(from, old);
        }
        if (next == null || add(to, next)) {
            return true;
        }
        if (old != null) {
            add(from, old);
        }
        return false;
    }

    /** The first time from {@code from} at which the link is free for so long. */
    long earliest(long from, long seconds) {
        long start = from;
        for (Transfer transfer : transfers
                .tailMap(requireNonNullElse(transfers.floorKey(from), from), true)
                .values()) {
            if (transfer.start >= start + seconds) {
                break;
            }
            start = Math.max(start, transfer.end);
        }
        return start;
    }

    /** The last start from {@code from} at which the link is free for so long before {@code due}, or never. */
    long latest(long from, long due, long seconds) {
        long end = due;
        for (Transfer transfer : transfers.headMap(due, false).descendingMap().values()) {
            if (transfer.end <= end - seconds || end - seconds < from) {
                break;
            }
            end = transfer.start;
        }
        return end - seconds >= from ? end - seconds : NEVER;
    }

    /** The transfers of an image that begin from {@code from} on, by their start. */
    NavigableMap<Long, Transfer> of(DiskImage image, long from) {
        return byImage.getOrDefault(image, new TreeMap<>()).tailMap(from, true);
    }

    public NavigableMap<Long, Transfer> all() {
        return transfers;
    }

    private static @Nullable Delivery onLink(Lease lease) {
        Delivery delivery = lease.delivery();
        return delivery != null && delivery.status() != Delivery.Status.ARRIVED && delivery.end() > delivery.start()
                ? delivery
                : null;
    }

    private boolean add(Lease lease, Delivery delivery) {
        DiskImage image = requireNonNull(lease.request().image());
        Transfer transfer = transfers.get(delivery.start());
        if (transfer == null || transfer.end != delivery.end() || !transfer.image.equals(image)) {
            Map.Entry<Long, Transfer> previous = transfers.lowerEntry(delivery.end());
            if (previous != null && previous.getValue().end > delivery.start()) {
                return false;
            }
            transfer = new Transfer(image, delivery.start(), delivery.end(), new TreeSet<>());
            transfers.put(transfer.start, transfer);
            byImage.computeIfAbsent(image, unused -> new TreeMap<>()).put(transfer.start, transfer);
        }
        transfer.leases.add(lease.id());
        return true;
    }

    private void remove(Lease lease, Delivery delivery) {
        Transfer transfer = requireNonNull(transfers.get(delivery.start()));
        transfer.leases.remove(lease.id());
        if (transfer.leases.isEmpty()) {
            transfers.remove(transfer.start);
            NavigableMap<Long, Transfer> same = requireNonNull(byImage.get(transfer.image));
            same.remove(transfer.start);
            if (same.isEmpty()) {
                byImage.remove(transfer.image);
            }
        }
    }
}
