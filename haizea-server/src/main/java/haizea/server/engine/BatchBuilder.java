package haizea.server.engine;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.policy.QueueOrder;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordType;
import haizea.server.events.Event;
import haizea.server.events.EventLog;
import haizea.server.events.HistoryEntries;
import haizea.server.events.RunConfirmations;
import haizea.server.store.LeaseStore;
import haizea.server.usage.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the server records beside the plans, in the same write: histories, events and usage. The engine's thread. */
public final class BatchBuilder {
    private static final String ABOUT_TO_END = "About to end";
    private static final long SWEEP_SECONDS = 600;

    /** One batch for the store, and the events among its records. */
    record Page(Map<Integer, Lease> leases, RecordChanges records, List<Event> events, long time) {}

    private record Warning(long time, int lease) {}

    private final LeaseStore store;
    private final EventLog events;
    private final Usage usage;
    private final long noticeSeconds;
    private final NavigableSet<Warning> warnings =
            new TreeSet<>(Comparator.comparingLong(Warning::time).thenComparingInt(Warning::lease));
    private final Map<Integer, Warning> warningOf = new HashMap<>();
    private long sweptAt;

    public BatchBuilder(LeaseStore store, EventLog events, Usage usage, long noticeSeconds) {
        this.store = store;
        this.events = events;
        this.usage = usage;
        this.noticeSeconds = noticeSeconds;
        store.snapshot().live().values().forEach(this::watch);
    }

    void recallUsage(QueueOrder order) {
        if (order != QueueOrder.FCFS) {
            usage.recall(order);
        }
    }

    boolean isDue(long now) {
        return Math.abs(now - sweptAt) >= SWEEP_SECONDS || (!warnings.isEmpty() && warnings.first().time <= now);
    }

    /** It changes nothing, since the write may fail and be tried again. */
    Page compose(List<Enactor.Change> changes, Transaction transaction, Enactor hosts) {
        long now = transaction.now();
        Page page = new Page(new LinkedHashMap<>(), new RecordChanges(), new ArrayList<>(), now);
        if (Math.abs(now - sweptAt) >= SWEEP_SECONDS) {
            sweep(page, MaintenanceWindows.WINDOWS, window -> window.end() <= now);
            sweep(page, Idempotency.ANSWERS, answer -> answer.isOver(now));
        }
        page.records.addAll(transaction.records());
        RunConfirmations runs = new RunConfirmations(store.snapshot(), page.records);
        for (Enactor.Change change : changes) {
            Lease earlier = latest(page, change.after().id());
            Lease lease = change.after().with(earlier == null ? History.NONE : earlier.history());
            for (HistoryEntries.Happening happening : HistoryEntries.of(change.before(), lease)) {
                if (!hosts.confirmsRuns(lease) || runs.admit(happening, change.before())) {
                    lease = tell(page, lease, happening, change.time());
                }
            }
            page.leases.put(lease.id(), lease);
            usage.count(change.before(), change.after(), change.time(), page.records);
        }
        for (Lease seen : transaction.unstoredConfirmations()) {
            Lease lease = latest(page, seen.id());
            if (lease != null) {
                runs.confirm(seen, lease)
                        .ifPresent(happening -> page.leases.put(lease.id(), tell(page, lease, happening, now)));
            }
        }
        for (Warning warning : warnings.headSet(new Warning(now, Integer.MAX_VALUE))) {
            Lease lease = requireNonNull(latest(page, warning.lease));
            if (warningFor(lease, runs).filter(still -> still.time <= now).isPresent()) {
                page.leases.put(lease.id(), lease.with(lease.history().plus(now, ABOUT_TO_END)));
                events.add(
                        page.events,
                        Event.Type.ABOUT_TO_END,
                        lease,
                        "It ends in " + (lease.slot().runEnd() - now) + " s",
                        now);
            }
        }
        events.store(page.events, page.records);
        return page;
    }

    private Lease tell(Page page, Lease lease, HistoryEntries.Happening happening, long time) {
        if (happening.event() != null) {
            events.add(page.events, happening.event(), lease, happening.text(), time);
        }
        return lease.with(lease.history().plus(time, happening.text()));
    }

    private @Nullable Lease latest(Page page, int id) {
        Lease lease = page.leases.get(id);
        return lease != null ? lease : store.snapshot().live().get(id);
    }

    private <K extends Comparable<K>, V> void sweep(Page page, RecordType<K, V> type, Predicate<V> isOver) {
        store.snapshot().records().all(type).forEach((key, value) -> {
            if (isOver.test(value)) {
                page.records.remove(type.key(key));
            }
        });
    }

    void stored(Page page) {
        sweptAt = Math.abs(page.time - sweptAt) >= SWEEP_SECONDS ? page.time : sweptAt;
        page.leases.values().forEach(this::watch);
        events.publish(page.events);
    }

    private void watch(Lease lease) {
        Optional.ofNullable(warningOf.remove(lease.id())).ifPresent(warnings::remove);
        warningFor(lease, new RunConfirmations(store.snapshot(), new RecordChanges()))
                .ifPresent(warning -> {
                    warningOf.put(lease.id(), warning);
                    warnings.add(warning);
                });
    }

    /** A change to the lease comes after an earlier warning in its history, so a new end gets a new one. */
    private Optional<Warning> warningFor(Lease lease, RunConfirmations runs) {
        boolean willEnd = lease.stage() == Stage.RUNNING && lease.slot().ending() == Slot.Ending.FINISH;
        return noticeSeconds > 0
                        && willEnd
                        && !runs.hasYetToStart(lease)
                        && !lease.history().endsWith(ABOUT_TO_END)
                ? Optional.of(new Warning(lease.slot().runEnd() - noticeSeconds, lease.id()))
                : Optional.empty();
    }
}
