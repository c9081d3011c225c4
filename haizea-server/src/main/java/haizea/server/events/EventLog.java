package haizea.server.events;

import haizea.core.lease.Lease;
import haizea.formats.io.Json;
import haizea.formats.text.WallClockTimes;
import haizea.server.store.LeaseStore;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Numbers events, and keeps the latest for readers. Those for a webhook are stored until it has had them. */
public final class EventLog {
    public static final int MOST_KEPT = 10_000;

    public static final String OUTBOX = "outbox/";

    public static final String LAST_ID = "last-event";

    private final LeaseStore store;
    private final ZoneId zone;
    private final boolean hasWebhook;
    private final Deque<Event> recent = new ArrayDeque<>();
    private final Set<Runnable> waiting = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> counts = new TreeMap<>();
    private volatile long lastId;

    public EventLog(LeaseStore store, ZoneId zone, boolean hasWebhook) {
        this.store = store;
        this.zone = zone;
        this.hasWebhook = hasWebhook;
        Stream.of(Event.Type.values()).forEach(type -> counts.put(type.label, 0L));
        lastId = Long.parseLong(store.snapshot().notes().getOrDefault(LAST_ID, "0"));
    }

    /** Adds to a record that is yet to be stored. A webhook that stays away loses its oldest events. */
    public void add(
            List<Event> events, Map<String, String> notes, Event.Type type, Lease lease, String text, long time) {
        Event event = new Event(
                lastId + events.size() + 1,
                WallClockTimes.withOffset(time, zone),
                type.label,
                lease.id(),
                lease.request().user(),
                lease.state().label(),
                text);
        events.add(event);
        notes.put(LAST_ID, Long.toString(event.id()));
        if (hasWebhook) {
            notes.put(key(event.id()), Json.write(event));
            if (store.snapshot().notes().containsKey(key(event.id() - MOST_KEPT))) {
                notes.put(key(event.id() - MOST_KEPT), "");
            }
        }
    }

    private static String key(long id) {
        return OUTBOX + HexFormat.of().toHexDigits(id);
    }

    public void publish(List<Event> events) {
        if (events.isEmpty()) {
            return;
        }
        synchronized (this) {
            recent.addAll(events);
            events.forEach(event -> counts.merge(event.type(), 1L, Long::sum));
            while (recent.size() > MOST_KEPT) {
                recent.removeFirst();
            }
            lastId += events.size();
        }
        waiting.forEach(Runnable::run);
    }

    /** By type, since the start. */
    public synchronized Map<String, Long> counts() {
        return Map.copyOf(counts);
    }

    public int backlog() {
        return store.snapshot().notes(OUTBOX).size();
    }

    public long lastId() {
        return lastId;
    }

    /** Of those that are still kept. */
    public synchronized List<Event> after(long id, int limit) {
        Deque<Event> found = new ArrayDeque<>();
        for (Iterator<Event> newestFirst = recent.descendingIterator(); newestFirst.hasNext(); ) {
            Event event = newestFirst.next();
            if (event.id() <= id) {
                break;
            }
            found.addFirst(event);
        }
        return found.stream().limit(limit).toList();
    }

    /** Completes when there is an event after that one, or the time is up. */
    public CompletableFuture<Boolean> await(long id, long seconds) {
        CompletableFuture<Boolean> waiter = new CompletableFuture<>();
        Runnable wake = () -> waiter.complete(true);
        waiting.add(wake);
        if (lastId > id) {
            waiter.complete(true);
        }
        return waiter.completeOnTimeout(false, seconds, TimeUnit.SECONDS)
                .whenComplete((found, failure) -> waiting.remove(wake));
    }
}
