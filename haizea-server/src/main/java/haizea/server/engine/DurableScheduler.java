package haizea.server.engine;

import static haizea.slottable.Interval.NEVER;

import haizea.config.InputException;
import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.scheduling.LeaseListener;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.SchedulerSettings;
import haizea.server.store.LeaseStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The scheduler on the real clock, with its store: nothing is answered or reported before it is stored. One thread. */
public final class DurableScheduler {
    /** A smaller step back is waited out. */
    private static final long STEP_BACK_SECONDS = 2;

    /** A longer gap between looks at the clock is an outage: a step forward, or a frozen process. */
    private static final long OUTAGE_SECONDS = 60;

    private record Change(Lease before, Lease after, long time) {}

    private final Enactor hosts;
    private final Function<Site, SchedulerSettings> settings;
    private final LeaseStore store;
    private final Reporting reporting;
    private final List<Change> unstored = new ArrayList<>();
    private final Map<String, String> unstoredNotes = new HashMap<>();
    private Site site;
    private Scheduler scheduler;
    private int nextId;
    private boolean complained;

    /** Recovers the store's leases. */
    public DurableScheduler(
            Enactor hosts,
            Function<Site, SchedulerSettings> settings,
            LeaseStore store,
            Reporting reporting,
            long now) {
        this.hosts = hosts;
        this.settings = settings;
        this.store = store;
        this.reporting = reporting;
        site = hosts.site();
        nextId = store.snapshot().nextId();
        reporting.siteChanged(site, List.of(), now);
        reporting.recovered(storedLeases(), now);
        restore(now, store.snapshot().time());
        advanceTo(now);
    }

    private List<Lease> storedLeases() {
        return store.snapshot().live().values().stream()
                .map(lease -> hosts.adapt(lease, site))
                .toList();
    }

    long nextEvent() {
        return unstored.isEmpty() ? Math.min(scheduler.nextEvent(), hosts.nextEvent()) : NEVER;
    }

    /** Does what is due, and stores it. If the disk refuses, that waits for the next call, and so do all orders. */
    public void advanceTo(long now) {
        long last = scheduler.now();
        if (now < last - STEP_BACK_SECONDS || now > last + OUTAGE_SECONDS) {
            reporting.problem(now, "The clock has jumped by " + (now - last) + " s");
            restore(now, last);
        }
        for (long time = scheduler.now();
                ;
                time = Math.min(now, Math.max(time + 1, Math.min(hosts.nextEvent(), scheduler.nextEvent())))) {
            scheduler.advanceTo(time);
            hosts.report(scheduler);
            scheduler.settle();
            if (time >= now) {
                break;
            }
        }
        storeWhatIsOwed();
        if (unstored.isEmpty() && !hosts.site().equals(site)) {
            site = hosts.site();
            reporting.siteChanged(site, storedLeases(), scheduler.now());
            rollBack();
            advanceTo(now);
        }
        reporting.timePassed(scheduler);
    }

    private void storeWhatIsOwed() {
        try {
            flush(true);
        } catch (IOException e) {
            complain(e);
        }
    }

    /** Runs the orders as one batch, and answers each. */
    public void run(List<Order> orders) {
        boolean hasRoom = unstored.isEmpty() && orders.stream().anyMatch(Order::isNewWork) && store.hasRoom();
        List<Runnable> answers = new ArrayList<>();
        boolean blocked = !unstored.isEmpty();
        for (Order order : orders) {
            if (blocked || (order.isNewWork() && !hasRoom)) {
                complain(new IOException("the disk is full"));
                order.answer()
                        .completeExceptionally(new Refusal(
                                Refusal.Kind.UNAVAILABLE, "the server's disk is full or failing; nothing was changed"));
            } else {
                answers.add(apply(order));
            }
        }
        if (blocked) {
            return;
        }
        scheduler.settle();
        try {
            flush(!hasRoom);
            answers.forEach(Runnable::run);
            complained &= !hasRoom;
        } catch (IOException e) {
            complain(e);
            rollBack();
            Refusal refusal = new Refusal(
                    Refusal.Kind.UNAVAILABLE,
                    "the server cannot write to its disk (" + InputException.describe(e) + "); nothing was changed");
            orders.forEach(order -> order.answer().completeExceptionally(refusal));
        }
    }

    /** Returns to the last stored batch. */
    void rollBack() {
        restore(scheduler.now(), scheduler.now());
    }

    void close() {
        reporting.close(scheduler);
    }

    private Runnable apply(Order order) {
        try {
            int id = order.action().apply(new Transaction(scheduler, nextId, unstoredNotes));
            nextId += order.isNewWork() ? 1 : 0;
            return () -> order.answer().complete(id);
        } catch (Refusal refusal) {
            return () -> order.answer().completeExceptionally(refusal);
        }
    }

    private void restore(long now, long storedAt) {
        unstored.clear();
        unstoredNotes.clear();
        LeaseListener follower = hosts.begin(site, now);
        Scheduler fresh = new Scheduler(site, settings.apply(site), now, new LeaseListener() {
            @Override
            public void leaseChanged(Lease before, Lease after, long time) {
                unstored.add(new Change(before, after, time));
                follower.leaseChanged(before, after, time);
            }

            @Override
            public void loadReported(int lease, double[] percent, long time) {
                reporting.loadReported(lease, percent, time);
            }

            @Override
            public void hostChanged(int host, boolean isUp, long time) {
                reporting.hostChanged(host, isUp, time);
            }
        });
        fresh.obey(hosts.rules());
        fresh.restore(storedLeases(), storedAt)
                .forEach((id, what) -> reporting.problem(now, "Lease #" + id + " " + what));
        fresh.unfinished()
                .forEach(lease -> follower.leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease, now));
        scheduler = fresh;
    }

    private void flush(boolean owed) throws IOException {
        if (unstored.isEmpty() && unstoredNotes.isEmpty()) {
            return;
        }
        Map<Integer, Lease> latest = new LinkedHashMap<>();
        unstored.forEach(change -> latest.put(change.after.id(), change.after));
        store.append(latest.values(), unstoredNotes, scheduler.now(), owed);
        for (Change change : unstored) {
            reporting.leaseChanged(change.before, change.after, change.time);
        }
        hosts.stored(unstored.stream()
                .map(change -> new Enactor.Change(change.before, change.after))
                .toList());
        unstored.clear();
        unstoredNotes.clear();
        reporting.flush();
    }

    private void complain(IOException cause) {
        if (!complained) {
            reporting.problem(
                    scheduler.now(),
                    "The store cannot be written, so new leases are refused: " + InputException.describe(cause));
            complained = true;
        }
    }
}
