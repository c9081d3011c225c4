package haizea.server.store;

import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Stage;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * Chooses leases, in order of id. Both ends of each range are included.
 *
 * @param user null for anybody's
 * @param finishedFrom with {@code finishedUntil}, when they finished. If either is set, no unfinished lease matches
 */
public record LeaseQuery(
        @Nullable String user,
        Set<LeaseState> states,
        long finishedFrom,
        long finishedUntil,
        int firstId,
        int lastId,
        boolean newestFirst,
        int limit) {
    public static final LeaseQuery ALL = new LeaseQuery(
            null,
            Set.of(LeaseState.values()),
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            1,
            Integer.MAX_VALUE,
            false,
            Integer.MAX_VALUE);

    public LeaseQuery ofUser(@Nullable String name) {
        return new LeaseQuery(name, states, finishedFrom, finishedUntil, firstId, lastId, newestFirst, limit);
    }

    public LeaseQuery inStates(Set<LeaseState> any) {
        return new LeaseQuery(user, any, finishedFrom, finishedUntil, firstId, lastId, newestFirst, limit);
    }

    public LeaseQuery finishedBetween(long from, long until) {
        return new LeaseQuery(user, states, from, until, firstId, lastId, newestFirst, limit);
    }

    /** Narrows the range of ids. */
    public LeaseQuery withIds(int first, int last) {
        return new LeaseQuery(
                user,
                states,
                finishedFrom,
                finishedUntil,
                Math.max(firstId, first),
                Math.min(lastId, last),
                newestFirst,
                limit);
    }

    /** Only those that come after this id, in the query's order. */
    public LeaseQuery after(int id) {
        return newestFirst ? withIds(1, id - 1) : id == Integer.MAX_VALUE ? withIds(1, 0) : withIds(id + 1, lastId);
    }

    public LeaseQuery newestFirst(boolean descends) {
        return new LeaseQuery(user, states, finishedFrom, finishedUntil, firstId, lastId, descends, limit);
    }

    public LeaseQuery limitedTo(int count) {
        return new LeaseQuery(user, states, finishedFrom, finishedUntil, firstId, lastId, newestFirst, count);
    }

    /** A server ends each lease's history with its outcome. */
    public static long finishTime(Lease lease) {
        List<History.Entry> history = lease.history().entries();
        if (!history.isEmpty()) {
            return history.get(history.size() - 1).time();
        }
        return lease.progress().hasRun()
                ? lease.progress().lastEnd()
                : lease.request().timing().submit();
    }

    public boolean matches(Lease lease) {
        return (user == null || user.equals(lease.request().user()))
                && states.contains(lease.state())
                && (lease.stage() == Stage.FINISHED
                        ? includes(lease.id(), finishTime(lease))
                        : !asksForATime() && firstId <= lease.id() && lease.id() <= lastId);
    }

    public boolean includes(int id, long finishTime) {
        return firstId <= id && id <= lastId && finishedFrom <= finishTime && finishTime <= finishedUntil;
    }

    public boolean asksForATime() {
        return finishedFrom != Long.MIN_VALUE || finishedUntil != Long.MAX_VALUE;
    }

    public Comparator<Integer> order() {
        return newestFirst ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }

    /** Those of the leases that match, in order, without the limit. They are looked at as the stream is read. */
    public Stream<Lease> among(TreePMap<Integer, Lease> leases) {
        if (firstId > lastId) {
            return Stream.empty();
        }
        TreePMap<Integer, Lease> range = leases.subMap(firstId, true, lastId, true);
        return (newestFirst ? range.descendingMap() : range).values().stream().filter(this::matches);
    }

    /** Makes one answer of the matches from two places. Of a lease that is in both, the later one counts. */
    public List<Lease> merge(List<Lease> earlier, List<Lease> later) {
        SortedMap<Integer, Lease> all = new TreeMap<>(order());
        Stream.concat(earlier.stream(), later.stream()).forEach(lease -> all.put(lease.id(), lease));
        return all.values().stream().limit(limit).toList();
    }
}
