package haizea.server.api;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.enactment.spi.Extras;
import haizea.server.http.Reply;
import haizea.server.service.LeaseService;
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
final class ListRoutes {
    /** A page ends after looking at so many, however few it has found. */
    private static final int MOST_SCANNED = 20_000;

    private static final int MOST_READ_AT_ONCE = 500;
    private static final int MOST_READ = 2000;

    private final Services services;
    private final LeaseService leases;
    private final LeaseJson json;

    ListRoutes(Services services) {
        this.services = services;
        leases = services.leases();
        json = services.json();
    }

    void addTo(Api api) {
        api.add(
                Operation.of(
                        "GET leases",
                        "Leases in order of id. A page may be short, or empty, before the last.",
                        "Leases",
                        "after integer The last page's next.",
                        "limit integer Up to 1000; 100 by default.",
                        "finished boolean With the finished ones.",
                        "newest boolean The highest id first.",
                        "user string Only this user's.",
                        "state string Only in these states, with commas between.",
                        "type string Only of these types.",
                        "host string Only those planned on these hosts.",
                        "series integer Only of this series."),
                request -> CompletableFuture.supplyAsync(() -> list(request)));
        api.add(
                Operation.of(
                        "GET queue",
                        "The leases that wait without a reservation, in order, with reasons and estimates.",
                        "Queue",
                        "after integer The last page's next.",
                        "limit integer Up to 1000; 100 by default."),
                this::queue);
    }

    private Reply list(ApiRequest request) {
        Predicate<Lease> wanted = filter(request.fields());
        int limit = request.limit();
        boolean withFinished = request.fields().flag("finished");
        boolean newest = request.fields().flag("newest");
        Span span = Span.after(request.after(), leases.lastId(), newest);
        boolean readsById = withFinished || newest;
        Iterator<Lease> source = (readsById
                        ? read(span, Math.min(limit, MOST_READ_AT_ONCE))
                        : leases.unfinishedAfter(request.after()))
                .iterator();
        List<Object> found = new ArrayList<>();
        int reached = request.after();
        for (int scanned = 0; found.size() < limit && scanned < MOST_SCANNED && source.hasNext(); scanned++) {
            Lease lease = source.next();
            reached = lease.id();
            if ((withFinished || lease.stage() != Stage.FINISHED) && wanted.test(lease)) {
                found.add(json.of(lease));
            }
        }
        Integer next = source.hasNext() ? Integer.valueOf(reached) : readsById ? span.next : null;
        return Api.ok(Services.page("leases", found, next));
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

    private Predicate<Lease> filter(Fields fields) {
        List<Predicate<Lease>> tests = new ArrayList<>();
        fields.text("user")
                .ifPresent(user -> tests.add(lease -> lease.request().user().equals(user)));
        fields.text("series")
                .ifPresent(id ->
                        tests.add(lease -> id.equals(lease.request().extras().get(Extras.SERIES))));
        fields.find("state", text -> among(text, LeaseState.values(), LeaseState::label))
                .ifPresent(states -> tests.add(lease -> states.contains(lease.state())));
        fields.find("type", text -> among(text, LeaseType.values(), LeaseType::label))
                .ifPresent(types -> tests.add(lease -> types.contains(lease.type())));
        fields.find("host", services::hosts)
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

    private CompletableFuture<Reply> queue(ApiRequest request) {
        int after = request.after();
        int limit = request.limit();
        return leases.ask(scheduler ->
                        Map.entry(scheduler.queueLength(), scheduler.forecast().queue(after, limit)))
                .thenApplyAsync(answer -> {
                    Map<String, @Nullable Object> page = Services.page(
                            "queue",
                            answer.getValue().stream().map(json::of).toList(),
                            (long) after + limit < answer.getKey() ? Integer.valueOf(after + limit) : null);
                    page.put("length", answer.getKey());
                    return Api.ok(page);
                });
    }
}
