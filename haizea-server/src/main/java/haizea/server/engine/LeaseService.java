package haizea.server.engine;

import haizea.config.InputException;
import haizea.config.WallClockTimes;
import haizea.config.xml.LeaseXml;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Scheduler;
import haizea.server.access.Caller;
import haizea.server.store.LeaseStore;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What callers may ask, with the limits and the access check. Every interface goes through here. Thread-safe. */
public final class LeaseService {
    private static final int MOST_NODE_SETS = 100;
    private static final int MOST_TEXT = 8192;

    /** Bounds on what callers may add. */
    public record Limits(long unfinishedLeases, long vmsPerLease) {}

    private final Engine engine;
    private final LeaseStore store;
    private final Limits limits;
    private final ZoneId zone;

    public LeaseService(Engine engine, LeaseStore store, Limits limits, ZoneId zone) {
        this.engine = engine;
        this.store = store;
        this.limits = limits;
        this.zone = zone;
    }

    /** Gives the new id once the decision is stored, also if it was to reject the lease. */
    public CompletableFuture<Integer> submit(Caller caller, LeaseXml xml) {
        return engine.ask(true, (scheduler, id) -> {
            if (scheduler.unfinishedCount() >= limits.unfinishedLeases || id == Integer.MAX_VALUE) {
                throw new Refusal(
                        Refusal.Kind.UNAVAILABLE,
                        "the server holds its limit of " + limits.unfinishedLeases + " unfinished leases");
            }
            LeaseRequest request = checked(xml, id, scheduler.now());
            // An admin may ask on someone's behalf.
            scheduler.submit(caller.isAdmin() && !request.user().isEmpty() ? request : request.ownedBy(caller.user()));
            return id;
        });
    }

    public CompletableFuture<Integer> cancel(Caller caller, int id) {
        return change(caller, id, scheduler -> scheduler.cancel(id), "cannot be cancelled");
    }

    /** Ends a running lease, whose VMs are done. */
    public CompletableFuture<Integer> end(Caller caller, int id) {
        return change(caller, id, scheduler -> scheduler.endEarly(id), "has no running VMs");
    }

    public Lease lease(int id) {
        try {
            return store.find(id).orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "there is no lease " + id));
        } catch (IOException e) {
            throw new Refusal(
                    Refusal.Kind.INTERNAL, "the server cannot read its history: " + InputException.describe(e));
        }
    }

    /** As of one moment, in order of submission. */
    public Stream<Lease> unfinished() {
        return store.snapshot().live().values().stream().filter(lease -> lease.outcome() == null);
    }

    public Stream<Lease> queue() {
        return unfinished().filter(lease -> lease.stage() == Stage.QUEUED);
    }

    private CompletableFuture<Integer> change(Caller caller, int id, Predicate<Scheduler> change, String otherwise) {
        Lease stored = lease(id);
        if (!caller.mayChange(stored)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "lease " + id + " belongs to another user");
        }
        return engine.ask(false, (scheduler, unusedId) -> {
            if (!change.test(scheduler)) {
                String state = scheduler
                        .find(id)
                        .or(() -> Optional.of(stored).filter(lease -> lease.outcome() != null))
                        .map(lease -> lease.state().label())
                        .orElse("finished");
                throw new Refusal(Refusal.Kind.CONFLICT, "lease " + id + " " + otherwise + ": it is " + state);
            }
            return id;
        });
    }

    private LeaseRequest checked(LeaseXml xml, int id, long now) {
        LeaseRequest request;
        try {
            request = xml.toRequest(id, now, text -> WallClockTimes.instant(text, now, zone));
        } catch (InputException e) {
            throw new Refusal(Refusal.Kind.BAD_REQUEST, String.valueOf(e.getMessage()));
        }

        atMost(limits.vmsPerLease, request.nodes().count(), "VMs");
        atMost(MOST_NODE_SETS, request.nodes().sets().size(), "node-sets");
        atMost(MOST_TEXT, textLength(request), "characters of names and extras");
        return request;
    }

    private static long textLength(LeaseRequest request) {
        Stream<String> resources =
                request.nodes().sets().stream().flatMap(set -> set.each().amounts().keySet().stream());
        Stream<String> extras = request.extras().entrySet().stream().map(String::valueOf);
        return request.user().length()
                + (request.image() == null ? 0 : request.image().id().length())
                + Stream.concat(resources, extras).mapToLong(String::length).sum();
    }

    private static void atMost(long limit, long count, String what) {
        if (count > limit) {
            throw new Refusal(
                    Refusal.Kind.BAD_REQUEST, "the lease has " + count + " " + what + "; the limit is " + limit);
        }
    }
}
