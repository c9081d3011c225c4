package haizea.core.scheduling.state;

import haizea.core.lease.Lease;
import haizea.core.policy.QueueOrder;
import haizea.core.reason.Reason;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The leases that wait without a reservation, in the queue's order, and by shape for backfilling. */
public final class WaitQueue {
    private record Parked(Lease lease, Reason reason) {}

    private final QueueOrder order;
    private final NavigableMap<Long, Lease> active = new TreeMap<>();
    private final NavigableMap<Long, Parked> parked = new TreeMap<>();
    private final HostWaiters suspended = new HostWaiters();
    private final ShapeQueues shapeQueues;

    public WaitQueue(ShapeQueues shapeQueues, QueueOrder order) {
        this.shapeQueues = shapeQueues;
        this.order = order;
    }

    public long rank(Lease lease) {
        return order.rank(lease);
    }

    void add(Lease lease) {
        long rank = rank(lease);
        active.put(rank, lease);
        shapeQueues.add(lease, rank);
        if (lease.isSuspended()) {
            suspended.put(rank, lease);
        }
    }

    void remove(Lease lease) {
        long rank = rank(lease);
        if (active.remove(rank) == null) {
            parked.remove(rank);
            return;
        }
        shapeQueues.remove(lease, rank);
        if (lease.isSuspended()) {
            suspended.remove(rank);
        }
    }

    /** It keeps its place, but is passed over and holds nobody up. */
    public void park(Lease lease, Reason reason) {
        remove(lease);
        parked.put(rank(lease), new Parked(lease, reason));
    }

    /** Tells whether it was parked. */
    public boolean unpark(Lease lease) {
        boolean wasParked = parked.remove(rank(lease)) != null;
        if (wasParked) {
            add(lease);
        }
        return wasParked;
    }

    @Nullable
    public Reason whyParked(Lease lease) {
        Parked one = parked.get(rank(lease));
        return one == null ? null : one.reason;
    }

    /** Whether all are parked, if there are any. */
    public boolean isEmpty() {
        return active.isEmpty();
    }

    public int size() {
        return active.size() + parked.size();
    }

    public Lease first() {
        return active.firstEntry().getValue();
    }

    /** With the parked ones. */
    public Stream<Lease> inOrder() {
        return parked.isEmpty()
                ? active.values().stream()
                : Stream.concat(
                                active.values().stream(),
                                parked.values().stream().map(Parked::lease))
                        .sorted(Comparator.comparingLong(this::rank));
    }

    public ShapeQueues shapeQueues() {
        return shapeQueues;
    }

    /** By rank. Each may resume where its memory lies, whatever the others can. */
    public HostWaiters suspended() {
        return suspended;
    }
}
