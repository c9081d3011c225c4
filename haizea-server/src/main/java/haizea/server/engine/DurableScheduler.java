package haizea.server.engine;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.formats.text.ExplainedException;
import haizea.server.store.LeaseStore;
import haizea.server.store.StoreWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The scheduler on the real clock, with its store: nothing is answered or reported before it is stored. One thread. */
public final class DurableScheduler {
    /** A smaller step back is waited out. */
    private static final long STEP_BACK_SECONDS = 2;

    /** A longer step forward, which the monotonic clock did not take, is an outage. */
    private static final long OUTAGE_SECONDS = 60;

    private final Enactor hosts;
    private final SchedulerSetup setup;
    private final StoreWriter writer;
    private final LeaseStore store;
    private final Reporting reporting;
    private final BatchBuilder batches;
    private final List<Enactor.Change> unstored = new ArrayList<>();
    /** What recovery did to leases, for the log once it is stored. */
    private final SortedMap<Integer, String> remarks = new TreeMap<>();

    /** The reasons of leases that are set aside, until that is stored. */
    private final SortedMap<Integer, String> setAside = new TreeMap<>();

    private Site site;
    private @Nullable Site reportedSite;

    /** Null when the scheduler has yet to be built from the store. */
    private @Nullable Transaction transaction;

    private int nextId;

    /** The last look at the clock that was acted on, which is where a new scheduler begins. */
    private @Nullable ClockReading last;

    /** The time that the stored leases go by. It differs from the last look while a jump is being settled. */
    private long storedAt;

    private boolean isTrial;
    private boolean complained;

    /** The first {@link #advanceTo} recovers the store's leases. */
    public DurableScheduler(
            Enactor hosts, SchedulerSetup setup, StoreWriter writer, Reporting reporting, BatchBuilder batches) {
        this.batches = batches;
        this.hosts = hosts;
        this.setup = setup;
        this.writer = writer;
        store = writer.store();
        this.reporting = reporting;
        site = hosts.site();
        nextId = store.snapshot().nextId();
        storedAt = store.snapshot().time();
    }

    long nextEvent() {
        return transaction != null && unstored.isEmpty() ? Math.min(scheduler().nextEvent(), hosts.nextEvent()) : NEVER;
    }

    /** Does what is due, and stores it. If the disk refuses, that waits for the next call, and so do all orders. */
    public void advanceTo(ClockReading clock) {
        noticeJump(clock);
        runUntil(clock.seconds());
        if (unstored.stream().anyMatch(this::endsARunThatNeverBegan)) {
            moveOn(clock);
            rollBack();
            runUntil(clock.seconds());
        }
        storeWhatIsOwed();
        moveOn(clock);
        if (unstored.isEmpty() && !hosts.site().equals(site)) {
            site = hosts.site();
            rollBack();
            advanceTo(clock);
        }
        reporting.timePassed(scheduler());
    }

    private void moveOn(ClockReading clock) {
        storedAt = scheduler().now();
        last = new ClockReading(storedAt, clock.monotonicMillis());
    }

    /** Time that the engine spent busy or frozen is no jump: what fell due in it happens as it was planned. */
    private void noticeJump(ClockReading clock) {
        long step = last == null ? Math.min(0, clock.seconds() - storedAt) : clock.stepSince(last);
        boolean jumped = step > OUTAGE_SECONDS
                || clock.seconds() < (last == null ? storedAt : last.seconds() - STEP_BACK_SECONDS);
        if (jumped) {
            reporting.problem(clock.seconds(), "The clock has jumped by " + step + " s");
        }
        if (jumped || last == null) {
            last = clock;
            rollBack();
        }
    }

    /** Does, and throws, what {@link #advanceTo} would if these leases were not there. Nothing is kept. */
    void tryWithout(Set<Integer> absent, long now) {
        rollBack();
        isTrial = true;
        try {
            transaction = restore(absent);
            runUntil(now);
            batches.compose(unstored, transaction(), hosts);
        } finally {
            isTrial = false;
            rollBack();
        }
    }

    private void runUntil(long now) {
        Scheduler scheduler = scheduler();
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
            flush(true, List.of());
        } catch (IOException e) {
            complain(e);
        }
    }

    /** Runs the orders as one batch, and answers each. */
    public void run(List<EngineCommand<?>> batch) {
        List<EngineCommand<?>> commands = new ArrayList<>();
        for (EngineCommand<?> command : batch) {
            if (command.kind() == EngineCommand.Kind.QUESTION) {
                command.apply(transaction()).run();
            } else {
                commands.add(command);
            }
        }
        if (!commands.isEmpty()) {
            change(commands, true);
        }
    }

    /** Stores only what the order itself does. What that leads to is left to the next {@link #advanceTo}. */
    void runWithoutSettling(EngineCommand<?> command) {
        change(List.of(command), false);
    }

    private void change(List<EngineCommand<?>> commands, boolean settles) {
        Transaction current = transaction();
        boolean blocked = !unstored.isEmpty();
        boolean hasRoom = !blocked
                && commands.stream().anyMatch(command -> command.kind() == EngineCommand.Kind.NEW_WORK)
                && store.hasRoom();
        List<Runnable> answers = new ArrayList<>();
        for (EngineCommand<?> command : commands) {
            if (blocked || (command.kind() == EngineCommand.Kind.NEW_WORK && !hasRoom)) {
                complain(new IOException("the disk is full"));
                command.answer()
                        .completeExceptionally(new Refusal(
                                Refusal.Kind.STORE_FAILED,
                                "the server's disk is full or failing; nothing was changed"));
            } else {
                answers.add(command.apply(current));
            }
        }
        if (blocked) {
            return;
        }
        if (settles) {
            current.scheduler().settle();
        }
        try {
            flush(!hasRoom, answers);
            complained &= !hasRoom;
        } catch (IOException e) {
            complain(e);
            rollBack();
            Refusal refusal = new Refusal(
                    Refusal.Kind.STORE_FAILED,
                    "the server cannot write to its disk (" + ExplainedException.describe(e)
                            + "); nothing was changed");
            commands.forEach(command -> command.answer().completeExceptionally(refusal));
        }
    }

    /** Returns to the last stored batch. The scheduler is built anew when it is next needed. */
    void rollBack() {
        if (transaction != null) {
            nextId = transaction.nextId();
        }
        transaction = null;
        unstored.clear();
        remarks.clear();
    }

    /** The unfinished leases as stored, less those that are set aside. */
    List<Lease> storedLeases() {
        return store.snapshot().live().values().stream()
                .filter(lease -> !setAside.containsKey(lease.id()))
                .toList();
    }

    /** After a {@link #rollBack}: the lease fails with this reason, and no scheduler sees it again. */
    void setAside(int id, String reason) {
        setAside.put(id, reason);
    }

    /** Undoes {@link #setAside}, unless that is stored already. */
    void takeBack(int id) {
        setAside.remove(id);
    }

    void close() {
        reporting.close(scheduler());
    }

    private Scheduler scheduler() {
        return transaction().scheduler();
    }

    private Transaction transaction() {
        if (transaction == null) {
            transaction = restore(Set.of());
        }
        return transaction;
    }

    private Transaction restore(Set<Integer> absent) {
        long now = requireNonNull(last).seconds();
        List<Lease> leases = storedLeases().stream()
                .filter(lease -> !absent.contains(lease.id()))
                .map(lease -> hosts.adapt(lease, site))
                .toList();
        reportSite(leases, now);
        LeaseListener follower = hosts.begin(site, now);
        SchedulerSettings settings = setup.settings(site);
        batches.recallUsage(settings.policies().order());
        Scheduler fresh = new Scheduler(site, settings, now, listener(follower));
        fresh.setHostRules(hosts.rules());
        MaintenanceWindows.all(store.snapshot(), hosts.hosts()).forEach(fresh.maintain()::restore);
        setAside.forEach((id, reason) -> {
            Lease lease = requireNonNull(store.snapshot().live().get(id));
            unstored.add(
                    new Enactor.Change(lease, lease.failedAt(now, ReasonCode.INTERNAL_ERROR.because(reason)), now));
            remarks.put(id, "has failed: " + reason);
        });
        // The store is further ahead if a step back of the clock could not be stored.
        remarks.putAll(fresh.restore(leases, Math.max(storedAt, store.snapshot().time()), hosts::cameUp));
        fresh.unfinished()
                .forEach(lease -> follower.leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease, now));
        return new Transaction(fresh, store::snapshot, nextId);
    }

    private void reportSite(List<Lease> leases, long now) {
        if (isTrial || site.equals(reportedSite)) {
            return;
        }
        reporting.siteChanged(site, reportedSite == null ? List.of() : leases, now);
        if (reportedSite == null) {
            reporting.recovered(leases, now);
        }
        reportedSite = site;
    }

    private LeaseListener listener(LeaseListener follower) {
        return new LeaseListener() {
            @Override
            public void leaseChanged(Lease before, Lease after, long time) {
                unstored.add(new Enactor.Change(before, after, time));
                follower.leaseChanged(before, after, time);
            }

            @Override
            public void loadReported(int lease, double[] percent, long time) {
                if (!isTrial) {
                    reporting.loadReported(lease, percent, time);
                }
            }

            @Override
            public void hostChanged(int host, boolean isUp, long time) {
                if (!isTrial) {
                    reporting.hostChanged(host, isUp, time);
                }
            }
        };
    }

    private void flush(boolean owed, List<Runnable> answers) throws IOException {
        long now = scheduler().now();
        if (unstored.isEmpty() && transaction().isEmpty() && !batches.isDue(now)) {
            answers.forEach(Runnable::run);
            return;
        }
        BatchBuilder.Page page = batches.compose(unstored, transaction(), hosts);
        if (!page.leases().isEmpty() || !page.records().isEmpty()) {
            writer.append(page.leases().values(), page.records(), now, owed);
        }
        transaction().clear();
        setAside.clear();
        try {
            publish(page);
        } finally {
            // An order that is stored must never be run again, whatever goes wrong now.
            answers.forEach(Runnable::run);
        }
    }

    private void publish(BatchBuilder.Page page) {
        batches.stored(page);
        remarks.forEach((id, what) -> reporting.problem(page.time(), "Lease #" + id + " " + what));
        unstored.forEach(change -> reporting.leaseChanged(change.before(), change.after(), change.time()));
        hosts.stored(List.copyOf(unstored));
        unstored.clear();
        remarks.clear();
        reporting.flush();
    }

    private void complain(IOException cause) {
        if (!complained) {
            reporting.problem(
                    scheduler().now(),
                    "The store cannot be written, so new leases are refused: " + ExplainedException.describe(cause));
            complained = true;
        }
    }
}
