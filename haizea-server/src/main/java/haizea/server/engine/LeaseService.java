package haizea.server.engine;

import haizea.config.InputException;
import haizea.config.WallClockTimes;
import haizea.config.xml.LeaseXml;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Scheduler;
import haizea.enactment.Extras;
import haizea.server.access.Caller;
import haizea.server.store.LeaseStore;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What callers may ask, with the limits and the access check. Every interface goes through here. Thread-safe. */
public final class LeaseService {
    private static final int MOST_NODE_SETS = 100;
    private static final int MOST_TEXT = 8192;
    private static final int MOST_KEY_TEXT = 131_072;

    /** Checks a request against real hosts, off the engine's thread, and settles its image and extras. */
    public interface Intake {
        CompletableFuture<LeaseRequest> admit(Caller caller, LeaseRequest request);
    }

    /** Bounds on what callers may add. */
    public record Limits(long unfinishedLeases, long vmsPerLease) {}

    private final Orders engine;
    private final LeaseStore store;
    private final Limits limits;
    private final ZoneId zone;
    private volatile @Nullable Intake intake;

    public LeaseService(Orders engine, LeaseStore store, Limits limits, ZoneId zone) {
        this.engine = engine;
        this.store = store;
        this.limits = limits;
        this.zone = zone;
    }

    /** Before any request is served. */
    public void admitThrough(Intake realHosts) {
        intake = realHosts;
    }

    /** Gives the new id once the decision is stored, also if it was to reject the lease. */
    public CompletableFuture<Integer> submit(Caller caller, LeaseXml xml) {
        Intake realHosts = intake;
        if (realHosts == null) {
            return submit(caller, xml, request -> request);
        }
        return realHosts
                .admit(caller, checked(caller, xml, 0, 0))
                .thenCompose(
                        admitted -> submit(caller, xml, request -> request.with(admitted.image(), admitted.extras())));
    }

    private CompletableFuture<Integer> submit(Caller caller, LeaseXml xml, UnaryOperator<LeaseRequest> amendment) {
        return engine.ask(true, transaction -> {
            Scheduler scheduler = transaction.scheduler();
            int id = transaction.unusedId();
            if (scheduler.unfinishedCount() >= limits.unfinishedLeases || id == Integer.MAX_VALUE) {
                throw new Refusal(
                        Refusal.Kind.UNAVAILABLE,
                        "the server holds its limit of " + limits.unfinishedLeases + " unfinished leases");
            }
            scheduler.submit(amendment.apply(checked(caller, xml, id, scheduler.now())));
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

    /** The lease, if the caller may change it. */
    public Lease owned(Caller caller, int id) {
        Lease lease = lease(id);
        if (!caller.mayChange(lease)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "lease " + id + " belongs to another user");
        }
        return lease;
    }

    private CompletableFuture<Integer> change(Caller caller, int id, Predicate<Scheduler> change, String otherwise) {
        Lease stored = owned(caller, id);
        return engine.ask(false, transaction -> {
            Scheduler scheduler = transaction.scheduler();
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

    private LeaseRequest checked(Caller caller, LeaseXml xml, int id, long now) {
        LeaseRequest request;
        try {
            request = xml.toRequest(id, now, text -> WallClockTimes.instant(text, now, zone));
        } catch (InputException e) {
            throw new Refusal(Refusal.Kind.BAD_REQUEST, String.valueOf(e.getMessage()));
        }

        atMost(limits.vmsPerLease, request.nodes().count(), "VMs");
        atMost(MOST_NODE_SETS, request.nodes().sets().size(), "node-sets");
        long keys = request.extras().entrySet().stream()
                .filter(extra -> extra.getKey().startsWith(Extras.SSH_KEY))
                .mapToLong(extra -> extra.toString().length())
                .sum();
        atMost(MOST_KEY_TEXT, keys, "characters of keys");
        atMost(MOST_TEXT, textLength(request) - keys, "characters of names and extras");
        // An admin may ask on someone's behalf.
        return caller.isAdmin() && !request.user().isEmpty() ? request : request.ownedBy(caller.user());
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
