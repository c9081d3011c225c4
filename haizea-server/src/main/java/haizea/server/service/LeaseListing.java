package haizea.server.service;

import haizea.core.lease.Lease;
import haizea.server.store.LeaseQuery;
import haizea.server.store.LeaseStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A page of a list of leases. {@code next} is the id after which the list goes on, or null at its end. */
public record LeaseListing(List<Lease> leases, @Nullable Integer next) {
    /** Where no index helps, a page ends after reading so many finished leases, however few it has found. */
    private static final int MOST_READ = 2000;

    /** {@code wanted} holds the conditions that a query cannot. */
    static LeaseListing read(LeaseStore store, LeaseQuery query, boolean withFinished, Predicate<Lease> wanted) {
        // One more than fits tells whether the list goes on.
        LeaseQuery step = query.limitedTo(query.limit() + 1);
        // Read in this order, a lease that finishes meanwhile is in one of the two.
        List<Lease> unfinished = query.asksForATime()
                ? List.of()
                : step.among(store.snapshot().live())
                        .filter(lease -> withFinished || lease.outcome() == null)
                        .filter(wanted)
                        .limit(step.limit())
                        .toList();
        LeaseListing finished = withFinished ? finished(store, step, wanted) : new LeaseListing(List.of(), null);
        Integer reached = finished.next;
        List<Lease> found = step.merge(unfinished, finished.leases).stream()
                .filter(lease -> reached == null || query.order().compare(lease.id(), reached) <= 0)
                .toList();
        return found.size() > query.limit()
                ? new LeaseListing(
                        found.subList(0, query.limit()),
                        found.get(query.limit() - 1).id())
                : new LeaseListing(found, reached);
    }

    private static LeaseListing finished(LeaseStore store, LeaseQuery query, Predicate<Lease> wanted) {
        List<Lease> found = new ArrayList<>();
        LeaseQuery rest = query;
        for (int read = rest.limit(); ; read += rest.limit()) {
            List<Lease> leases = store.finished(rest);
            leases.stream().filter(wanted).forEach(found::add);
            if (leases.size() < rest.limit()) {
                return new LeaseListing(found, null);
            }
            int last = leases.get(leases.size() - 1).id();
            if (found.size() >= query.limit() || read >= MOST_READ) {
                return new LeaseListing(found, last);
            }
            rest = rest.after(last).limitedTo(Math.min(read, MOST_READ - read));
        }
    }
}
