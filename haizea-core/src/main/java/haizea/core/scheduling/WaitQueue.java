package haizea.core.scheduling;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.policy.QueueOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The leases that wait without a reservation, in the queue's order, and in lanes for backfilling. */
final class WaitQueue {
    private record Parked(Lease lease, String reason) {}

    private final Gangs gangs;
    private final SlotPlanner planner;
    private final QueueOrder order;
    private final NavigableMap<Long, Lease> active = new TreeMap<>();
    private final NavigableMap<Long, Lease> suspended = new TreeMap<>();
    private final NavigableMap<Long, Parked> parked = new TreeMap<>();
    private final Map<Nodes, Lane> laneOf = new HashMap<>();
    private final List<Lane> lanes = new ArrayList<>();

    WaitQueue(Gangs gangs, SlotPlanner planner, QueueOrder order) {
        this.gangs = gangs;
        this.planner = planner;
        this.order = order;
    }

    long rank(Lease lease) {
        return order.rank(lease);
    }

    void add(Lease lease) {
        long rank = rank(lease);
        active.put(rank, lease);
        if (lease.isSuspended()) {
            suspended.put(rank, lease);
            return;
        }
        Lane lane = laneOf.get(lease.request().nodes());
        if (lane == null) {
            lane = new Lane(gangs.of(lease.request()));
            laneOf.put(lease.request().nodes(), lane);
            lanes.add(lane);
        }
        lane.add(lease, rank, planner.leastWindow(lease, lane.gang));
    }

    void remove(Lease lease) {
        long rank = rank(lease);
        if (active.remove(rank) == null) {
            parked.remove(rank);
        } else if (lease.isSuspended()) {
            suspended.remove(rank);
        } else {
            Lane lane = requireNonNull(laneOf.get(lease.request().nodes()));
            lane.remove(rank);
            if (lane.isEmpty()) {
                laneOf.remove(lease.request().nodes());
                lanes.remove(lane);
            }
        }
    }

    /** It keeps its place, but is passed over and holds nobody up. */
    void park(Lease lease, String reason) {
        remove(lease);
        parked.put(rank(lease), new Parked(lease, reason));
    }

    void unparkAll() {
        parked.values().forEach(one -> add(one.lease));
        parked.clear();
    }

    @Nullable
    String whyParked(Lease lease) {
        Parked one = parked.get(rank(lease));
        return one == null ? null : one.reason;
    }

    /** Whether all are parked, if there are any. */
    boolean isEmpty() {
        return active.isEmpty();
    }

    int size() {
        return active.size() + parked.size();
    }

    Lease first() {
        return active.firstEntry().getValue();
    }

    /** With the parked ones. */
    Stream<Lease> inOrder() {
        return parked.isEmpty()
                ? active.values().stream()
                : Stream.concat(
                                active.values().stream(),
                                parked.values().stream().map(Parked::lease))
                        .sorted(Comparator.comparingLong(this::rank));
    }

    List<Lane> lanes() {
        return lanes;
    }

    /** These are in no lane: where their memory lies sets each apart. */
    Collection<Lease> suspended() {
        return suspended.values();
    }
}
