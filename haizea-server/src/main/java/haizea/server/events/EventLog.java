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

/**
 * Numbers events, and stores the latest with the changes that they tell of. Those for a webhook are also kept until it
 * has had them.
 */
public final class EventLog {
    public static final int MOST_KEPT = 10_000;
    /** By the id of the last event in each. */
    public static final RecordType<Long, Group> GROUPS = RecordType.byNumber("events", Group.class);

    public static final RecordType<Long, Event> OUTBOX = RecordType.byNumber("outbox", Event.class);
    public static final RecordKey<Counter> LAST_ID = RecordKey.single("last-event", Counter.class);

    /** The events of one batch. They share a record, which costs a busy server less than one for each. */
    public record Group(List<Event> events) {}

    private final LeaseStore store;
    private final ZoneId zone;
    private final boolean hasWebhook;
    private final Set<Runnable> waiting = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> counts = new TreeMap<>();

    public EventLog(LeaseStore store, ZoneId zone, boolean hasWebhook) {
        this.store = store;
        this.zone = zone;
        this.hasWebhook = hasWebhook;
        Stream.of(Event.Type.values()).forEach(type -> counts.put(type.label, 0L));
    }

    /** Adds to the events of a batch that is yet to be stored. */
    public void add(List<Event> events, Event.Type type, Lease lease, String text, long time) {
        events.add(new Event(
                (events.isEmpty() ? lastId() : events.get(events.size() - 1).id()) + 1,
                WallClockTimes.withOffset(time, zone),
                type.label,
                lease.id(),
                lease.request().user(),
                lease.state().label(),
                text));
    }

    /**
     * Puts all the events of a batch among its records, and drops the oldest. A webhook that stays away loses those
     * too.
     */
    public void store(List<Event> added, RecordChanges records) {
        if (added.isEmpty()) {
            return;
        }
        List<Event> kept = added.subList(Math.max(0, added.size() - MOST_KEPT), added.size());
        long last = kept.get(kept.size() - 1).id();
        records.put(LAST_ID, new Counter(last)).put(GROUPS.key(last), new Group(kept));
        stored().firstKeys(GROUPS, added.size() + 1).stream()
                .filter(id -> id <= last - MOST_KEPT)
                .forEach(id -> records.remove(GROUPS.key(id)));
        if (hasWebhook) {
            kept.forEach(event -> records.put(OUTBOX.key(event.id()), event));
            int excess = Math.max(0, backlog() + kept.size() - MOST_KEPT);
            stored().firstKeys(OUTBOX, excess).forEach(id -> records.remove(OUTBOX.key(id)));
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
        RecordSet stored = stored();
        long seen = Math.max(id, Counter.of(stored.get(LAST_ID)) - MOST_KEPT);
        return stored.after(GROUPS, Math.max(0, seen), limit).stream()
                .flatMap(group -> group.events.stream())
                .filter(event -> event.id() > seen)
                .limit(limit)
                .toList();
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
