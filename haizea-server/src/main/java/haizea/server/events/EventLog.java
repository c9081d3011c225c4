package haizea.server.events;

import haizea.core.lease.Lease;
import haizea.formats.records.Counter;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.formats.text.WallClockTimes;
import haizea.server.store.LeaseStore;
import haizea.server.store.RecordSet;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Numbers events, and stores the latest with the changes that they tell of. Those for a webhook are also kept until it has had them. */
public final class EventLog {
    public static final int MOST_KEPT = 10_000;
    public static final RecordType<Long, Event> EVENTS = RecordType.byNumber("event", Event.class);
    public static final RecordType<Long, Event> OUTBOX = RecordType.byNumber("outbox", Event.class);
    public static final RecordKey<Counter> LAST_ID = RecordKey.single("last-event", Counter.class);

    private final LeaseStore store;
    private final ZoneId zone;
    private final List<RecordType<Long, Event>> destinations;
    private final Set<Runnable> waiting = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> counts = new TreeMap<>();

    public EventLog(LeaseStore store, ZoneId zone, boolean hasWebhook) {
        this.store = store;
        this.zone = zone;
        destinations = hasWebhook ? List.of(EVENTS, OUTBOX) : List.of(EVENTS);
        Stream.of(Event.Type.values()).forEach(type -> counts.put(type.label, 0L));
    }

    /** Adds to a batch that is yet to be stored. */
    public void add(List<Event> events, RecordChanges records, Event.Type type, Lease lease, String text, long time) {
        Event event = new Event(
                Counter.of(records.get(LAST_ID, stored())) + 1,
                WallClockTimes.withOffset(time, zone),
                type.label,
                lease.id(),
                lease.request().user(),
                lease.state().label(),
                text);
        events.add(event);
        records.put(LAST_ID, new Counter(event.id()));
        destinations.forEach(destination -> records.put(destination.key(event.id()), event));
    }

    /** Makes room for all the events of a batch. A webhook that stays away loses its oldest too. */
    public void dropOldest(List<Event> added, RecordChanges records) {
        for (RecordType<Long, Event> destination : destinations) {
            int excess = Math.max(0, stored().count(destination) + added.size() - MOST_KEPT);
            Stream.concat(
                            stored().firstKeys(destination, excess).stream(),
                            added.stream().map(Event::id))
                    .limit(excess)
                    .forEach(id -> records.remove(destination.key(id)));
        }
    }

    /** Once they are stored. */
    public void publish(List<Event> events) {
        if (events.isEmpty()) {
            return;
        }
        synchronized (this) {
            events.forEach(event -> counts.merge(event.type(), 1L, Long::sum));
        }
        waiting.forEach(Runnable::run);
    }

    /** By type, since the start. */
    public synchronized Map<String, Long> counts() {
        return Map.copyOf(counts);
    }

    public int backlog() {
        return stored().count(OUTBOX);
    }

    public long lastId() {
        return Counter.of(stored().get(LAST_ID));
    }

    /** Of those that are still kept. */
    public List<Event> after(long id, int limit) {
        return stored().after(EVENTS, id, limit);
    }

    /** Completes when there is an event after that one, or the time is up. */
    public CompletableFuture<Boolean> await(long id, long seconds) {
        CompletableFuture<Boolean> waiter = new CompletableFuture<>();
        Runnable wake = () -> waiter.complete(true);
        waiting.add(wake);
        if (lastId() > id) {
            waiter.complete(true);
        }
        return waiter.completeOnTimeout(false, seconds, TimeUnit.SECONDS)
                .whenComplete((found, failure) -> waiting.remove(wake));
    }

    private RecordSet stored() {
        return store.snapshot().records();
    }
}
