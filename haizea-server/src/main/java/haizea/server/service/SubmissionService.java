package haizea.server.service;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Price;
import haizea.core.placement.Workloads;
import haizea.core.scheduling.Forecaster;
import haizea.formats.records.RecordType;
import haizea.formats.request.Extras;
import haizea.formats.text.InputException;
import haizea.formats.text.WallClockTimes;
import haizea.server.access.Caller;
import haizea.server.engine.CommandQueue;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.Idempotency;
import haizea.server.engine.Refusal;
import haizea.server.engine.Transaction;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes requests for leases from every interface, with the limits on their size. Thread-safe. */
public final class SubmissionService {
    /** By first lease. */
    public static final RecordType<Integer, Series> SERIES = RecordType.byId("series", Series.class);

    private static final int MOST_NODE_SETS = 100;
    private static final int MOST_TEXT = 8192;
    private static final int MOST_KEY_TEXT = 131_072;
    private static final int MOST_CONFLICTS_NAMED = 5;

    /** Checks a request against real hosts, off the engine's thread, and settles its image and extras. */
    public interface Intake {
        CompletableFuture<LeaseRequest> admit(Caller caller, LeaseRequest request);

        /** On the engine's thread, for a request with its real times. It throws a {@link Refusal}. */
        void requireRoom(LeaseRequest request);
    }

    /** Bounds on what callers may add. */
    public record Bounds(long unfinishedLeases, long vmsPerLease) {}

    /** A series as stored. Its leases' ids follow each other. */
    public record Series(String rule, String zone, int count) {}

    private final CommandQueue engine;
    private final Bounds bounds;
    private final @Nullable Intake intake;

    public SubmissionService(CommandQueue engine, Bounds bounds, @Nullable Intake intake) {
        this.engine = engine;
        this.bounds = bounds;
        this.intake = intake;
    }

    /** Gives the new ids once the decision is stored, also if it was to reject. */
    public CompletableFuture<List<Integer>> submit(Caller caller, Submission submission, Idempotency idempotency) {
        return withRequests(
                EngineCommand.Kind.NEW_WORK,
                caller,
                submission,
                (transaction, requests) -> idempotency.once(transaction, caller, () -> {
                    if (transaction.scheduler().unfinishedCount() + requests.size() > bounds.unfinishedLeases
                            || transaction.nextId() >= Integer.MAX_VALUE - requests.size()) {
                        throw new Refusal(
                                Refusal.Kind.SERVER_FULL,
                                "the server holds its limit of " + bounds.unfinishedLeases + " unfinished leases");
                    }
                    transaction.requireUnusedIds();
                    requireRoom(requests);
                    Submission.Repeat repeat = submission.repeat();
                    boolean needsAll = repeat != null && !repeat.skipsConflicts();
                    List<Lease> decisions = transaction.submitAll(requests, needsAll);
                    if (needsAll) {
                        refuseConflicts(decisions, submission.zone());
                    }
                    if (repeat != null) {
                        transaction
                                .records()
                                .put(
                                        SERIES.key(decisions.get(0).id()),
                                        new Series(
                                                repeat.rule(), submission.zone().getId(), requests.size()));
                    }
                    return decisions.stream().map(Lease::id).toList();
                }));
    }

    /** What would be decided now, for the lease or each occurrence. */
    public CompletableFuture<List<Forecaster.Preview>> preview(Caller caller, Submission submission) {
        return withRequests(EngineCommand.Kind.QUESTION, caller, submission, (transaction, requests) -> {
            requireRoom(requests);
            return transaction.scheduler().forecast().preview(requests);
        });
    }

    private void requireRoom(List<LeaseRequest> requests) {
        if (intake != null) {
            requests.forEach(intake::requireRoom);
        }
    }

    private static void refuseConflicts(List<Lease> decisions, ZoneId zone) {
        List<Lease> refused =
                decisions.stream().filter(lease -> lease.outcome() != null).toList();
        if (!refused.isEmpty()) {
            throw new Refusal(
                    Refusal.Kind.SERIES_CONFLICT,
                    requireNonNull(refused.get(0).outcome()).code(),
                    "nothing was booked, since " + refused.size() + " of " + decisions.size()
                            + " occurrences cannot be: "
                            + refused.stream()
                                    .limit(MOST_CONFLICTS_NAMED)
                                    .map(lease -> WallClockTimes.withOffset(
                                                    lease.request().timing().start(), zone) + " ("
                                            + requireNonNull(lease.outcome()).reason() + ")")
                                    .collect(Collectors.joining(", ")));
        }
    }

    private <T> CompletableFuture<T> withRequests(
            EngineCommand.Kind kind,
            Caller caller,
            Submission submission,
            BiFunction<Transaction, List<LeaseRequest>, T> action) {
        CompletableFuture<UnaryOperator<LeaseRequest>> amendment = intake == null
                ? CompletableFuture.completedFuture(request -> request)
                : intake.admit(caller, checked(caller, submission, 0, 0))
                        .thenApply(admitted -> request -> request.with(admitted.image(), admitted.extras()));
        return amendment.thenCompose(amend -> engine.ask(
                kind,
                transaction -> action.apply(
                        transaction,
                        Refusal.ofBadInput(() -> submission.occurrences(
                                amend.apply(checked(caller, submission, transaction.nextId(), transaction.now())))))));
    }

    private LeaseRequest checked(Caller caller, Submission submission, int id, long now) {
        LeaseRequest request = submission
                .lease()
                .toRequest(id, now)
                .withOverride(Permissions.overrider(caller, submission.overridesLimits()));
        atMost(bounds.vmsPerLease, request.nodes().count(), "VMs");
        atMost(MOST_NODE_SETS, request.nodes().sets().size(), "node-sets");
        long keys = request.extras().entrySet().stream()
                .filter(extra -> extra.getKey().startsWith(Extras.SSH_KEY))
                .mapToLong(extra -> extra.toString().length())
                .sum();
        atMost(submission.repeat() == null ? MOST_KEY_TEXT : MOST_KEY_TEXT / 4, keys, "characters of keys");
        atMost(MOST_TEXT, textLength(request) - keys, "characters of names and extras");
        // An admin may ask on someone's behalf.
        return withoutSimulatorExtras(
                caller.isAdmin() && !request.user().isEmpty() ? request : request.ownedBy(caller.user()));
    }

    /** They would let a user steer prices and placement. Only simulated VMs are told what to do. */
    private LeaseRequest withoutSimulatorExtras(LeaseRequest request) {
        Map<String, String> extras = new LinkedHashMap<>(request.extras());
        extras.remove(Price.USER_RATE);
        if (intake != null) {
            extras.keySet().removeAll(Set.of(Workloads.WORK, Workloads.CPU_LOAD));
        }
        return request.with(request.image(), extras);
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
            throw new InputException("the lease has " + count + " " + what + "; the limit is " + limit);
        }
    }
}
