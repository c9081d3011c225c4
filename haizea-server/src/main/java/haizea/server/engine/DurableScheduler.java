package haizea.server.engine;

import static haizea.slottable.Interval.NEVER;

import haizea.config.InputException;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.SchedulerSettings;
import haizea.server.store.LeaseStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The scheduler on the real clock, with its store: nothing is answered or reported before it is stored. One thread. */
public final class DurableScheduler {
    /** A smaller step back is waited out. */
    private static final long STEP_BACK_SECONDS = 2;

    /** A longer gap between looks at the clock is an outage: a step forward, or a frozen process. */
    private static final long OUTAGE_SECONDS = 60;

    private final Enactor hosts;
    private final Function<Site, SchedulerSettings> settings;
    private final LeaseStore store;
    private final Reporting reporting;
    private final Chronicle chronicle;
    private final List<Enactor.Change> unstored = new ArrayList<>();
    private Site site;
    private Scheduler scheduler;
    private Transaction transaction;
    private boolean complained;

    /** Recovers the store's leases. */
    public DurableScheduler(
            Enactor hosts,
            Function<Site, SchedulerSettings> settings,
            LeaseStore store,
            Reporting reporting,
            Chronicle chronicle,
            long now) {
        this.chronicle = chronicle;
        this.hosts = hosts;
        this.settings = settings;
        this.store = store;
        this.reporting = reporting;
        site = hosts.site();

        reporting.siteChanged(site, List.of(), now);
        reporting.recovered(storedLeases(), now);
        if (now < store.snapshot().time()) {
            reportJump(store.snapshot().time(), now);
        }
        restore(now, store.snapshot().time(), store.snapshot().nextId());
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
            reportJump(last, now);
            restore(now, last, transaction.nextId());
        }
        runUntil(now);
        if (unstored.stream().anyMatch(this::endsARunThatNeverBegan)) {
            rollBack();
            runUntil(now);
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

    private void reportJump(long last, long now) {
        reporting.problem(now, "The clock has jumped by " + (now - last) + " s");
    }

    private void runUntil(long now) {
        for (long time = scheduler.now();
                ;
                time = Math.min(now, Math.max(time + 1, Math.min(hosts.nextEvent(), scheduler.nextEvent())))) {
            scheduler.advanceTo(time);
            hosts.report(scheduler);
            scheduler.settle();
            if (time >= now) {
                return;
            }
        }
    }

    /** A stall, a full disk or a small step of the clock is an outage too, for a run that fell wholly into it. */
    private boolean endsARunThatNeverBegan(Enactor.Change change) {
        Lease before = change.before();
        Lease after = change.after();
        return before.stage() == Stage.RUNNING
                && (after.stage() == Stage.STOPPING || after.stage() == Stage.SUSPENDING)
                && before.slot().runEnd() <= change.time()
                && !hosts.cameUp(before);
    }

    private void storeWhatIsOwed() {
        try {
            flush(true);
        } catch (IOException e) {
            complain(e);
        }
    }

    /** Runs the orders as one batch, and answers each. */
    public void run(List<Order<?>> batch) {
        List<Order<?>> orders = new ArrayList<>();
        for (Order<?> order : batch) {
            if (order.kind() == Order.Kind.QUESTION) {
                order.apply(transaction).run();
            } else {
                orders.add(order);
            }
        }
        if (!orders.isEmpty()) {
            change(orders);
        }
    }

    private void change(List<Order<?>> orders) {
        boolean blocked = !unstored.isEmpty();
        boolean hasRoom =
                !blocked && orders.stream().anyMatch(order -> order.kind() == Order.Kind.NEW_WORK) && store.hasRoom();
        List<Runnable> answers = new ArrayList<>();
        for (Order<?> order : orders) {
            if (blocked || (order.kind() == Order.Kind.NEW_WORK && !hasRoom)) {
                complain(new IOException("the disk is full"));
                order.answer()
                        .completeExceptionally(new Refusal(
                                Refusal.Kind.UNAVAILABLE, "the server's disk is full or failing; nothing was changed"));
            } else {
                answers.add(order.apply(transaction));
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
        restore(scheduler.now(), scheduler.now(), transaction.nextId());
    }

    void close() {
        reporting.close(scheduler);
    }

    private void restore(long now, long storedAt, int nextId) {
        unstored.clear();
        LeaseListener follower = hosts.begin(site, now);
        SchedulerSettings current = settings.apply(site);
        chronicle.recallUsage(current.policies().order());
        Scheduler fresh = new Scheduler(site, current, now, new LeaseListener() {
            @Override
            public void leaseChanged(Lease before, Lease after, long time) {
                unstored.add(new Enactor.Change(before, after, time));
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
        MaintenanceNotes.all(store.snapshot(), hosts.hosts()).forEach(fresh.maintain()::restore);
        // The store is further ahead if a step back of the clock could not be stored.
        fresh.restore(storedLeases(), Math.max(storedAt, store.snapshot().time()), hosts::cameUp)
                .forEach((id, what) -> reporting.problem(now, "Lease #" + id + " " + what));
        fresh.unfinished()
                .forEach(lease -> follower.leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease, now));
        scheduler = fresh;
        transaction = new Transaction(fresh, store::snapshot, nextId);
    }

    private void flush(boolean owed) throws IOException {
        Map<String, String> notes = transaction.unstoredNotes();
        if (unstored.isEmpty() && notes.isEmpty() && !chronicle.isDue(scheduler.now())) {
            return;
        }
        Chronicle.Page page = chronicle.compose(unstored, notes, scheduler.now());
        if (!page.leases().isEmpty() || !page.notes().isEmpty()) {
            store.append(page.leases().values(), page.notes(), scheduler.now(), owed);
        }
        chronicle.stored(page);
        unstored.forEach(change -> reporting.leaseChanged(change.before(), change.after(), change.time()));
        hosts.stored(List.copyOf(unstored));
        unstored.clear();
        notes.clear();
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
