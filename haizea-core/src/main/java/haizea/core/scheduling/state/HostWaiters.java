package haizea.core.scheduling.state;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.slottable.Obstacle;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Leases that wait for room on their own hosts, in some order. One that a host has blocked is not tried again until
 * that host is due to have room, or something on it is released, so that the same search does not fail at every event.
 */
public final class HostWaiters implements SlotTable.ReleaseListener {
    private record Block(long key, Lease lease, Obstacle obstacle) implements Comparable<Block> {
        @Override
        public int compareTo(Block other) {
            return obstacle.until() != other.obstacle.until()
                    ? Long.compare(obstacle.until(), other.obstacle.until())
                    : Long.compare(key, other.key);
        }
    }

    private final NavigableMap<Long, Lease> ready = new TreeMap<>();
    private final Map<Long, Block> blocked = new HashMap<>();
    private final NavigableMap<Integer, NavigableSet<Block>> byHost = new TreeMap<>();
    private final NavigableSet<Block> byTime = new TreeSet<>();

    /** Adds a lease, ready, in the place of any with the same key. */
    public void put(long key, Lease lease) {
        forgetBlock(key);
        ready.put(key, lease);
    }

    public void remove(long key) {
        forgetBlock(key);
        ready.remove(key);
    }

    /** With no obstacle, the lease stays ready. */
    public void block(long key, @Nullable Obstacle obstacle) {
        Lease lease = obstacle == null ? null : ready.remove(key);
        if (obstacle != null && lease != null) {
            Block block = new Block(key, lease, obstacle);
            blocked.put(key, block);
            byHost.computeIfAbsent(obstacle.host(), host -> new TreeSet<>()).add(block);
            if (obstacle.until() != NEVER) {
                byTime.add(block);
            }
        }
    }

    public Collection<Lease> readyAt(long now) {
        while (!byTime.isEmpty() && byTime.first().obstacle.until() <= now) {
            unblock(byTime.first());
        }
        return ready.values();
    }

    @Nullable
    public Lease readyAfter(long key) {
        Map.Entry<Long, Lease> next = ready.higherEntry(key);
        return next == null ? null : next.getValue();
    }

    @Override
    public void released(int firstHost, int endHost) {
        Integer host = byHost.isEmpty() ? null : byHost.ceilingKey(firstHost);
        if (host != null && host < endHost) {
            List<Block> unblocked = new ArrayList<>();
            byHost.subMap(host, endHost).values().forEach(unblocked::addAll);
            unblocked.forEach(this::unblock);
        }
    }

    private void unblock(Block block) {
        put(block.key, block.lease);
    }

    private void forgetBlock(long key) {
        Block block = blocked.isEmpty() ? null : blocked.remove(key);
        if (block != null) {
            byTime.remove(block);
            byHost.computeIfPresent(
                    block.obstacle.host(), (host, others) -> others.remove(block) && others.isEmpty() ? null : others);
        }
    }
}
