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
 * Leases that wait for room on their own hosts, in some order. One that found a host in its way sleeps until that host
 * is due to have room, or something on it is released, so that the same search does not fail again at every event.
 */
public final class HostWaiters implements SlotTable.ReleaseListener {
    private record Sleep(long key, Lease lease, Obstacle obstacle) implements Comparable<Sleep> {
        @Override
        public int compareTo(Sleep other) {
            return obstacle.until() != other.obstacle.until()
                    ? Long.compare(obstacle.until(), other.obstacle.until())
                    : Long.compare(key, other.key);
        }
    }

    private final NavigableMap<Long, Lease> awake = new TreeMap<>();
    private final Map<Long, Sleep> asleep = new HashMap<>();
    private final NavigableMap<Integer, NavigableSet<Sleep>> byHost = new TreeMap<>();
    private final NavigableSet<Sleep> byTime = new TreeSet<>();

    /** Adds a lease, awake, in the place of any with the same key. */
    public void put(long key, Lease lease) {
        forgetSleep(key);
        awake.put(key, lease);
    }

    public void remove(long key) {
        forgetSleep(key);
        awake.remove(key);
    }

    /** With no obstacle, the lease stays awake. */
    public void sleep(long key, @Nullable Obstacle obstacle) {
        Lease lease = obstacle == null ? null : awake.remove(key);
        if (obstacle != null && lease != null) {
            Sleep sleep = new Sleep(key, lease, obstacle);
            asleep.put(key, sleep);
            byHost.computeIfAbsent(obstacle.host(), host -> new TreeSet<>()).add(sleep);
            if (obstacle.until() != NEVER) {
                byTime.add(sleep);
            }
        }
    }

    public Collection<Lease> awakeAt(long now) {
        while (!byTime.isEmpty() && byTime.first().obstacle.until() <= now) {
            wake(byTime.first());
        }
        return awake.values();
    }

    @Nullable
    public Lease awakeAfter(long key) {
        Map.Entry<Long, Lease> next = awake.higherEntry(key);
        return next == null ? null : next.getValue();
    }

    @Override
    public void released(int firstHost, int endHost) {
        Integer host = byHost.isEmpty() ? null : byHost.ceilingKey(firstHost);
        if (host != null && host < endHost) {
            List<Sleep> woken = new ArrayList<>();
            byHost.subMap(host, endHost).values().forEach(woken::addAll);
            woken.forEach(this::wake);
        }
    }

    private void wake(Sleep sleep) {
        put(sleep.key, sleep.lease);
    }

    private void forgetSleep(long key) {
        Sleep sleep = asleep.isEmpty() ? null : asleep.remove(key);
        if (sleep != null) {
            byTime.remove(sleep);
            byHost.computeIfPresent(
                    sleep.obstacle.host(), (host, others) -> others.remove(sleep) && others.isEmpty() ? null : others);
        }
    }
}
