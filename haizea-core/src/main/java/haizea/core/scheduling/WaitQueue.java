package haizea.core.scheduling;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The leases that wait without a reservation, in order of arrival, and in lanes for backfilling. */
final class WaitQueue {
    private final Gangs gangs;
    private final SlotPlanner planner;
    private final NavigableMap<Long, Lease> inOrder = new TreeMap<>();
    private final NavigableMap<Long, Lease> suspended = new TreeMap<>();
    private final Map<Nodes, Lane> laneOf = new HashMap<>();
    private final List<Lane> lanes = new ArrayList<>();

    WaitQueue(Gangs gangs, SlotPlanner planner) {
        this.gangs = gangs;
        this.planner = planner;
    }

    void add(Lease lease) {
        inOrder.put(lease.arrival(), lease);
        if (lease.isSuspended()) {
            suspended.put(lease.arrival(), lease);
            return;
        }
        Lane lane = laneOf.get(lease.request().nodes());
        if (lane == null) {
            lane = new Lane(gangs.of(lease.request()));
            laneOf.put(lease.request().nodes(), lane);
            lanes.add(lane);
        }
        lane.add(lease, planner.leastWindow(lease, lane.gang));
    }

    void remove(Lease lease) {
        inOrder.remove(lease.arrival());
        if (lease.isSuspended()) {
            suspended.remove(lease.arrival());
            return;
        }
        Lane lane = requireNonNull(laneOf.get(lease.request().nodes()));
        lane.remove(lease);
        if (lane.isEmpty()) {
            laneOf.remove(lease.request().nodes());
            lanes.remove(lane);
        }
    }

    boolean isEmpty() {
        return inOrder.isEmpty();
    }

    Lease first() {
        return inOrder.firstEntry().getValue();
    }

    Collection<Lease> inOrder() {
        return inOrder.values();
    }

    List<Lane> lanes() {
        return lanes;
    }

    /** These are in no lane: where their memory lies sets each apart. */
    Collection<Lease> suspended() {
        return suspended.values();
    }
}
