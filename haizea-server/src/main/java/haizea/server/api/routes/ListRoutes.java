package haizea.server.api.routes;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.request.When;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.LeasePage;
import haizea.server.api.answers.LeaseSummary;
import haizea.server.api.answers.QueuePage;
import haizea.server.engine.Enactor;
import haizea.server.service.LeaseListing;
import haizea.server.service.LeaseService;
import haizea.server.service.SubmissionService;
import haizea.server.store.LeaseQuery;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Many leases: the list and the queue. Long reads stay off the network's thread. */
public final class ListRoutes implements Api.Routes {

    private static final JsonField<Boolean> FINISHED = JsonField.flag("finished", "With the finished ones.");
    private static final JsonField<Boolean> NEWEST = JsonField.flag("newest", "The highest id first.");
    private static final JsonField<String> USER = JsonField.text("user", "Only this user's.");
    private static final JsonField<Set<LeaseState>> STATE = JsonField.text(
            "state",
            "Only in these states, with commas between.",
            text -> among(text, LeaseState.values(), LeaseState::label));
    private static final JsonField<Set<LeaseType>> TYPE =
            JsonField.text("type", "Only of these types.", text -> among(text, LeaseType.values(), LeaseType::label));
    private static final JsonField<String> HOST = JsonField.text("host", "Only those planned on these hosts.");
    private static final JsonField<Integer> SERIES =
            JsonField.integer("series", "Only of this series.", 0, Integer.MAX_VALUE);
    private static final JsonField<When> FINISHED_FROM =
            JsonField.text("finished_from", "Only those that finished at this time or later.", When::nowOrTime);
    private static final JsonField<When> FINISHED_TO =
            JsonField.text("finished_to", "Only those that finished at this time or earlier.", When::nowOrTime);

    private final LeaseService leases;
    private final Enactor enactor;
    private final Clock clock;
    private final ZoneId zone;

    public ListRoutes(LeaseService leases, Enactor enactor, Clock clock) {
        this.leases = leases;
        this.enactor = enactor;
        this.clock = clock;
        zone = clock.getZone();
    }

    @Override
    public void addTo(Api api) {
        api.add(
                Operation.of(
                        "listLeases",
                        "GET leases",
                        "Leases in order of id. A page may be short, or empty, before the last.",
                        LeasePage.class,
                        ApiRequest.AFTER,
                        ApiRequest.LIMIT,
                        FINISHED,
                        NEWEST,
                        USER,
                        STATE,
                        TYPE,
                        HOST,
                        SERIES,
                        FINISHED_FROM,
                        FINISHED_TO),
                request -> CompletableFuture.supplyAsync(() -> list(request)));
        api.add(
                Operation.of(
                        "listQueue",
                        "GET queue",
                        "The leases that wait without a reservation, in order, with reasons and estimates.",
                        QueuePage.class,
                        ApiRequest.AFTER,
                        ApiRequest.LIMIT),
                this::queue);
    }

    private LeasePage list(ApiRequest request) {
        JsonFields fields = request.fields();
        LeaseQuery query = query(fields).limitedTo(request.limit());
        LeaseListing page = leases.page(
                request.after() == 0 ? query : query.after(request.after()),
                fields.isSet(FINISHED) || query.asksForATime(),
                filter(fields));
        return new LeasePage(
                page.leases().stream()
                        .map(lease -> LeaseSummary.of(lease, zone))
                        .toList(),
                page.next());
    }

    /** The conditions that the store has an index for. */
    private LeaseQuery query(JsonFields fields) {
        long now = clock.instant().getEpochSecond();
        LeaseQuery query = LeaseQuery.ALL
                .ofUser(fields.find(USER).orElse(null))
                .inStates(fields.find(STATE).orElse(LeaseQuery.ALL.states()))
                .finishedBetween(
                        fields.instant(FINISHED_FROM, now, zone).orElse(Long.MIN_VALUE),
                        fields.instant(FINISHED_TO, now, zone).orElse(Long.MAX_VALUE))
                .newestFirst(fields.isSet(NEWEST));
        return fields.find(SERIES)
                .map(first -> query.withIds(
                        first,
                        first
                                + leases.findSeries(first)
                                        .map(SubmissionService.Series::count)
                                        .orElse(0)
                                - 1))
                .orElse(query);
    }

    private Predicate<Lease> filter(JsonFields fields) {
        List<Predicate<Lease>> tests = new ArrayList<>();

        fields.find(TYPE).ifPresent(types -> tests.add(lease -> types.contains(lease.type())));
        fields.find(HOST, text -> HostSelection.parse(text, enactor.hosts()))
                .map(hosts -> new Maintenance(0, hosts, Long.MIN_VALUE, NEVER, ""))
                .ifPresent(always -> tests.add(lease -> lease.plan().stream().anyMatch(always::hits)));
        return tests.stream().reduce(lease -> true, Predicate::and);
    }

    private static <T> Set<T> among(String text, T[] values, Function<T, String> label) {
        return Stream.of(text.split(",", -1))
                .map(word -> Stream.of(values)
                        .filter(value ->
                                label.apply(value).equalsIgnoreCase(word.strip().replace('_', '-')))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("expected any of "
                                + Stream.of(values).map(label).collect(Collectors.joining(", ")))))
                .collect(Collectors.toSet());
    }

    private CompletableFuture<QueuePage> queue(ApiRequest request) {
        int after = request.after();
        int limit = request.limit();
        return leases.ask(scheduler ->
                        Map.entry(scheduler.queueLength(), scheduler.forecast().queue(after, limit)))
                .thenApplyAsync(answer -> new QueuePage(
                        answer.getValue().stream()
                                .map(waiting -> QueuePage.QueuedLease.of(waiting, zone))
                                .toList(),
                        (long) after + limit < answer.getKey() ? Integer.valueOf(after + limit) : null,
                        answer.getKey()));
    }
}
