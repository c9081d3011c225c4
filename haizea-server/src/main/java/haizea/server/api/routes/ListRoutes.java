package haizea.server.api.routes;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.request.Extras;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.LeasePage;
import haizea.server.api.answers.LeaseSummary;
import haizea.server.api.answers.QueuePage;
import haizea.server.engine.Enactor;
import haizea.server.service.LeaseService;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Many leases: the list and the queue. Long reads stay off the network's thread. */
public final class ListRoutes implements Api.Routes {
    /** A page ends after looking at so many, however few it has found. */
    private static final int MOST_SCANNED = 20_000;

    private static final int MOST_READ_AT_ONCE = 500;
    private static final int MOST_READ = 2000;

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

    private final LeaseService leases;
    private final Enactor enactor;
    private final ZoneId zone;

    public ListRoutes(LeaseService leases, Enactor enactor, ZoneId zone) {
        this.leases = leases;
        this.enactor = enactor;
        this.zone = zone;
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
                        SERIES),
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
        Predicate<Lease> wanted = filter(request.fields());
        int limit = request.limit();
        boolean withFinished = request.fields().isSet(FINISHED);
        boolean newest = request.fields().isSet(NEWEST);
        Span span = Span.after(request.after(), leases.lastId(), newest);
        boolean readsById = withFinished || newest;
        Iterator<Lease> source = (readsById
                        ? read(span, Math.min(limit, MOST_READ_AT_ONCE))
                        : leases.unfinishedAfter(request.after()))
                .iterator();
        List<LeaseSummary> found = new ArrayList<>();
        int reached = request.after();
        for (int scanned = 0; found.size() < limit && scanned < MOST_SCANNED && source.hasNext(); scanned++) {
            Lease lease = source.next();
            reached = lease.id();
            if ((withFinished || lease.stage() != Stage.FINISHED) && wanted.test(lease)) {
                found.add(LeaseSummary.of(lease, zone));
            }
        }
        Integer next = source.hasNext() ? Integer.valueOf(reached) : readsById ? span.next : null;
        return new LeasePage(found, next);
    }

    /** The ids that one page may read from the disk, and where the next page goes on after them. */
    private record Span(
            int low, int high, boolean newest, @Nullable Integer next) {
        static Span after(int after, int lastId, boolean newest) {
            if (newest) {
                int high = after == 0 ? lastId : Math.min(lastId, after - 1);
                int low = Math.max(1, high - MOST_READ + 1);
                return new Span(low, high, true, low > 1 ? Integer.valueOf(low) : null);
            }
            int high = (int) Math.min(lastId, (long) after + MOST_READ);
            return new Span(Math.min(after, lastId) + 1, high, false, high < lastId ? Integer.valueOf(high) : null);
        }
    }

    private Stream<Lease> read(Span span, int step) {
        return IntStream.iterate(0, done -> done <= span.high - span.low, done -> done + step)
                .boxed()
                .flatMap(done -> span.newest
                        ? leases.between(Math.max(span.low, span.high - done - step + 1), span.high - done).stream()
                                .sorted(Comparator.comparingInt(Lease::id).reversed())
                        : leases.between(span.low + done, Math.min(span.high, span.low + done + step - 1)).stream());
    }

    private Predicate<Lease> filter(JsonFields fields) {
        List<Predicate<Lease>> tests = new ArrayList<>();
        fields.find(USER)
                .ifPresent(user -> tests.add(lease -> lease.request().user().equals(user)));
        fields.find(SERIES, String::valueOf)
                .ifPresent(id ->
                        tests.add(lease -> id.equals(lease.request().extras().get(Extras.SERIES))));
        fields.find(STATE).ifPresent(states -> tests.add(lease -> states.contains(lease.state())));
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
