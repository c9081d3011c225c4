package haizea.core.scheduling.state;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.scheduling.search.Gangs;
import haizea.core.scheduling.search.SlotPlanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Waiting leases that may run on any hosts, each in the {@link ShapeQueue} of those that need the same. */
public final class ShapeQueues {
    private record Key(Nodes nodes, long leadSeconds) {
        // Written out for the same reason as in NodeSet.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && leadSeconds == key.leadSeconds && nodes.equals(key.nodes);
        }

        @Override
        public int hashCode() {
            return nodes.hashCode() + (int) leadSeconds;
        }
    }

    private final Gangs gangs;
    private final SlotPlanner planner;
    private final Map<Key, ShapeQueue> byKey = new HashMap<>();
    private final List<ShapeQueue> shapeQueues = new ArrayList<>();

    public ShapeQueues(Gangs gangs, SlotPlanner planner) {
        this.gangs = gangs;
        this.planner = planner;
    }

    /** Leaves out a lease that cannot leave the hosts on which it was suspended. */
    public void add(Lease lease, long rank) {
        if (planner.mayGoAnywhere(lease)) {
            Key key = keyOf(lease);
            ShapeQueue shapeQueue = byKey.get(key);
            if (shapeQueue == null) {
                shapeQueue = new ShapeQueue(gangs.of(lease.request()), key.leadSeconds);
                byKey.put(key, shapeQueue);
                shapeQueues.add(shapeQueue);
            }
            shapeQueue.add(lease, rank, planner.leastWindow(lease, shapeQueue.gang));
        }
    }

    public void remove(Lease lease, long rank) {
        if (planner.mayGoAnywhere(lease)) {
            Key key = keyOf(lease);
            ShapeQueue shapeQueue = requireNonNull(byKey.get(key));
            shapeQueue.remove(rank);
            if (shapeQueue.isEmpty()) {
                byKey.remove(key);
                shapeQueues.remove(shapeQueues.lastIndexOf(shapeQueue));
            }
        }
    }

    public List<ShapeQueue> all() {
        return shapeQueues;
    }

    private Key keyOf(Lease lease) {
        return new Key(lease.request().nodes(), planner.leastMigration(lease));
    }
}
