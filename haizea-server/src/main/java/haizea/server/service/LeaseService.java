package haizea.server.service;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Scheduler;
import haizea.formats.text.InputException;
import haizea.formats.text.WallClockTimes;
import haizea.server.access.Caller;
import haizea.server.engine.CommandQueue;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.Refusal;
import haizea.server.store.LeaseQuery;
import haizea.server.store.LeaseStore;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds and changes leases for every interface, with the one check of who may. Thread-safe. */
public final class LeaseService {
    /** A new form of a request, given the time. A mistake in it is an {@link InputException}. */
    public interface Amendment {
        LeaseRequest of(LeaseRequest request, long now);
    }

    private final CommandQueue engine;
    private final LeaseStore store;
    private final ZoneId zone;

    public LeaseService(CommandQueue engine, LeaseStore store, ZoneId zone) {
        this.engine = engine;
        this.store = store;
        this.zone = zone;
    }

    public CompletableFuture<Integer> cancel(Caller caller, int id) {
        return stop(caller, id, scheduler -> scheduler.cancel(id), "cannot be cancelled");
    }

    /** Ends a lease that has begun, as done. */
    public CompletableFuture<Integer> end(Caller caller, int id) {
        return stop(
                caller,
                id,
                scheduler -> scheduler
                                .find(id)
                                .filter(lease -> lease.stage() == Stage.RUNNING || lease.isSuspended())
                                .isPresent()
                        && scheduler.end(id, Outcome.DONE),
                "has no running VMs");
    }

    public CompletableFuture<Integer> change(Caller caller, int id, boolean overridesLimits, Amendment amendment) {
        owned(caller, id);
        String overrider = Permissions.overrider(caller, overridesLimits);
        return engine.ask(EngineCommand.Kind.NEW_WORK, transaction -> {
            Optional<Outcome> refusal = transaction
                    .scheduler()
                    .change(
                            id,
                            request -> Refusal.ofBadInput(() ->
                                    amendment.of(request, transaction.now()).withOverride(overrider)));
            if (refusal.isPresent()) {
                String why = transaction
                        .scheduler()
                        .find(id)
                        .map(lease ->
                                lease.with(refusal.get()).explanation(time -> WallClockTimes.withOffset(time, zone)))
                        .orElse(refusal.get().reason());
                throw new Refusal(
                        Refusal.Kind.NOT_SCHEDULABLE, refusal.get().code(), "lease " + id + " stays as it was: " + why);
            }
            return id;
        });
    }

    public Optional<SubmissionService.Series> findSeries(int id) {
        return store.snapshot().records().get(SubmissionService.SERIES.key(id));
    }

    public SubmissionService.Series series(int id) {
        return findSeries(id).orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "there is no series " + id));
    }

    /** Cancels the occurrences that have not begun, and gives their ids. */
    public CompletableFuture<List<Integer>> cancelSeries(Caller caller, int first) {
        int count = series(first).count();
        owned(caller, first);
        return engine.ask(
                EngineCommand.Kind.CHANGE,
                transaction -> IntStream.range(first, first + count)
                        .filter(id -> transaction
                                        .scheduler()
                                        .find(id)
                                        .filter(lease -> lease.stage() == Stage.PLANNED)
                                        .isPresent()
                                && transaction.scheduler().cancel(id))
                        .boxed()
                        .toList());
    }

    /** A question about the future, on the engine's thread. */
    public <T> CompletableFuture<T> ask(Function<Scheduler, T> question) {
        return engine.ask(
                EngineCommand.Kind.QUESTION,
                transaction -> Refusal.ofBadInput(() -> question.apply(transaction.scheduler())));
    }

    public Lease lease(int id) {
        return store.find(id).orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "there is no lease " + id));
    }

    /** The lease, if the caller may change it. */
    public Lease owned(Caller caller, int id) {
        Lease lease = lease(id);
        if (!caller.mayChange(lease)) {
            throw new Refusal(Refusal.Kind.NOT_OWNER, "lease " + id + " belongs to another user");
        }
        return lease;
    }

    /** As of one moment, in order of submission. */
    public Stream<Lease> unfinished() {
        return store.snapshot().live().values().stream().filter(lease -> lease.outcome() == null);
    }

    /** It may read from the disk. */
    public LeaseListing page(LeaseQuery query, boolean withFinished, Predicate<Lease> wanted) {
        return LeaseListing.read(store, query, withFinished, wanted);
    }
    /** Finished ones too, in order. It may read from the disk. */
    public Collection<Lease> between(int firstId, int lastId) {
        return store.select(LeaseQuery.ALL.withIds(firstId, lastId));
    }

    private CompletableFuture<Integer> stop(Caller caller, int id, Predicate<Scheduler> change, String otherwise) {
        Lease stored = owned(caller, id);
        return engine.ask(EngineCommand.Kind.CHANGE, transaction -> {
            if (!change.test(transaction.scheduler())) {
                String state = transaction
                        .scheduler()
                        .find(id)
                        .or(() -> Optional.of(stored).filter(lease -> lease.outcome() != null))
                        .map(lease -> lease.state().label())
                        .orElse("finished");
                throw new Refusal(Refusal.Kind.WRONG_STATE, "lease " + id + " " + otherwise + ": it is " + state);
            }
            return id;
        });
    }
}
