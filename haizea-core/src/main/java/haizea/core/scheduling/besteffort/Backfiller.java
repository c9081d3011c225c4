package haizea.core.scheduling.besteffort;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.scheduling.state.ShapeQueue;
import haizea.core.scheduling.state.ShapeQueues;
import haizea.slottable.Interval;
import haizea.slottable.Resources;
import haizea.slottable.SlotTable;
import java.util.Collection;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Goes, in order, through the waiting leases that may fit now. It does not look at those that no gap suits. */
final class Backfiller {
    /** A lease that may fit now. Its shape queue, if it came from one, has no gap longer than {@code gapSeconds}. */
    private record Candidate(
            Lease lease, long rank, @Nullable ShapeQueue shapeQueue, long gapSeconds) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            return Long.compare(rank, other.rank);
        }
    }

    private final SlotTable table;
    private final ShapeQueues shapeQueues;
    private final ToLongFunction<Lease> ranks;
    private final Predicate<Lease> starter;
    private final PriorityQueue<Candidate> candidates = new PriorityQueue<>();

    /** The starter tries a lease, and tells whether it is out of the way. */
    Backfiller(SlotTable table, ShapeQueues shapeQueues, ToLongFunction<Lease> ranks, Predicate<Lease> starter) {
        this.table = table;
        this.shapeQueues = shapeQueues;
        this.ranks = ranks;
        this.starter = starter;
    }

    /** Tries the leases after a rank: those in the shape queues, and some that are worth a try whatever those say. */
    void tryAfter(long rank, Collection<Lease> others) {
        List<ShapeQueue> all = shapeQueues.all();
        for (int i = 0; i < all.size(); i++) {
            offerNext(all.get(i), rank, NEVER);
        }
        for (Lease lease : others) {
            if (ranks.applyAsLong(lease) > rank) {
                candidates.add(new Candidate(lease, ranks.applyAsLong(lease), null, NEVER));
            }
        }
        long tried = rank;
        boolean started = false;
        while (!candidates.isEmpty()) {
            Candidate candidate = candidates.remove();
            started = candidate.rank == tried ? started : starter.test(candidate.lease);
            tried = candidate.rank;
            if (candidate.shapeQueue != null) {
                long gap = started ? candidate.gapSeconds : gapOnHosts(candidate.shapeQueue, candidate.gapSeconds);
                offerNext(candidate.shapeQueue, candidate.rank, gap);
            }
        }
    }

    private void offerNext(ShapeQueue shapeQueue, long afterRank, long longestGap) {
        long gap = longestGap >= shapeQueue.leastWindow() ? Math.min(longestGap, gapOnSite(shapeQueue)) : 0;
        Lease next = gap == 0 ? null : shapeQueue.firstAfter(afterRank, gap);
        if (next != null) {
            candidates.add(new Candidate(next, ranks.applyAsLong(next), shapeQueue, gap));
        }
    }

    private long gapOnSite(ShapeQueue shapeQueue) {
        Resources total = shapeQueue.gang.total();
        long start = table.now() + shapeQueue.leadSeconds;
        return shapeQueue.leadSeconds == 0 && !table.site().hasNow(total)
                ? 0
                : table.site().freeUntil(total, start) - start;
    }

    /** Asking the hosts costs more than asking the site, so it waits until the site's answer proved too hopeful. */
    private long gapOnHosts(ShapeQueue shapeQueue, long longestGap) {
        long start = table.now() + shapeQueue.leadSeconds;
        long end = start + Math.min(longestGap, gapOnSite(shapeQueue));
        for (int i = 0; i < shapeQueue.gang.groups().size() && end > start; i++) {
            end = table.hosts()
                    .freeUntil(shapeQueue.gang.groups().get(i), new Interval(start, end), shapeQueue.leastWindow());
        }
        return end - start;
    }
}
