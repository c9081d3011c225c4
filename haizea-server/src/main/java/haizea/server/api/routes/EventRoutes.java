package haizea.server.api.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.Json;
import haizea.formats.json.JsonField;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.EventPage;
import haizea.server.events.Event;
import haizea.server.events.EventLog;
import haizea.server.http.Reply;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;

/** {@code events}: a page of them, or a stream of server-sent events. */
public final class EventRoutes implements Api.Routes {
    private static final long KEEP_ALIVE_SECONDS = 15;

    /** A client then connects again, so a revoked token does not listen for ever. */
    private static final long STREAM_NANOS = TimeUnit.MINUTES.toNanos(10);

    private static final int MOST_IN_A_PART = 200;
    private static final JsonField<Long> AFTER =
            JsonField.whole("after", "The last id seen; a stream also takes Last-Event-ID.", 0, Long.MAX_VALUE);

    private final EventLog events;

    public EventRoutes(EventLog events) {
        this.events = events;
    }

    @Override
    public void addTo(Api api) {
        api.addStreaming(
                Operation.of(
                        "listEvents",
                        "GET events",
                        "The latest events. With Accept: text/event-stream, those to come, as server-sent events.",
                        EventPage.class,
                        AFTER,
                        ApiRequest.LIMIT),
                request -> CompletableFuture.completedFuture(
                        request.headers().get("Accept", "").contains("text/event-stream")
                                ? stream(request)
                                : page(request)));
    }

    private Reply page(ApiRequest request) {
        List<Event> page = events.after(request.fields().find(AFTER).orElse(0L), request.limit());
        long last = page.isEmpty() ? events.lastId() : page.get(page.size() - 1).id();
        return Api.ok(new EventPage(page, last < events.lastId() ? Long.valueOf(last) : null));
    }

    private Reply stream(ApiRequest request) {
        long resumed = NumberUtils.toLong(request.headers().get("Last-Event-ID"), events.lastId());
        AtomicLong seen = new AtomicLong(
                Math.min(events.lastId(), request.fields().find(AFTER).orElse(resumed)));
        long began = System.nanoTime();
        return Reply.of(HttpURLConnection.HTTP_OK, "text/event-stream", ("id: " + seen + "\n\n").getBytes(UTF_8))
                .with("cache-control", "no-store")
                // Or nginx holds the events back until its buffer is full.
                .with("x-accel-buffering", "no")
                .followedBy(() -> System.nanoTime() - began > STREAM_NANOS
                        ? CompletableFuture.completedFuture(new byte[0])
                        : events.await(seen.get(), KEEP_ALIVE_SECONDS).thenApplyAsync(found -> part(seen)));
    }

    private byte[] part(AtomicLong seen) {
        // Events that are no longer kept are passed over.
        long newest = events.lastId();
        List<Event> next = events.after(seen.get(), MOST_IN_A_PART);
        seen.set(next.isEmpty() ? newest : next.get(next.size() - 1).id());
        return (next.isEmpty()
                        ? ":\n\n"
                        : next.stream()
                                .map(event -> "id: " + event.id() + "\nevent: " + event.type() + "\ndata: "
                                        + Json.write(event) + "\n\n")
                                .collect(Collectors.joining()))
                .getBytes(UTF_8);
    }
}
