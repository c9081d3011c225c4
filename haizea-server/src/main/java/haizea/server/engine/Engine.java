package haizea.server.engine;

import static haizea.slottable.Interval.NEVER;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The one thread that schedules. It wakes for an order or the next event; orders that wait share one sync. */
public final class Engine implements CommandQueue, AutoCloseable {
    static final int MOST_PENDING = 4096;

    private static final int LARGEST_BATCH = 256;

    /** A sleep does not follow the system clock, so a step in it is noticed only on waking. */
    private static final long LONGEST_SLEEP_MILLIS = 1000;

    private final Reporting reporting;
    private final InstantSource clock;
    private final LongSupplier monotonicMillis;

    private final BlockingQueue<EngineCommand<?>> pending = new ArrayBlockingQueue<>(MOST_PENDING);
    private final CompletableFuture<@Nullable Void> stopped = new CompletableFuture<>();
    private final EngineCommand<Integer> wakeUp =
            new EngineCommand<>(EngineCommand.Kind.QUESTION, any -> 0, new CompletableFuture<>());
    private boolean accepting = true;

    public Engine(Reporting reporting, InstantSource clock, LongSupplier monotonicMillis) {
        this.reporting = reporting;
        this.monotonicMillis = monotonicMillis;
        this.clock = clock;
    }

    /** Returns once the store's leases are recovered. */
    public void start(DurableScheduler scheduler, SchedulerSetup setup) {
        FaultBarrier barrier = new FaultBarrier(scheduler, setup, reporting);
        barrier.advanceTo(readClock());
        new Thread(() -> run(scheduler, barrier), "engine").start();
    }

    /** Completes when the thread has ended: with the cause, if it could not go on. */
    public CompletableFuture<@Nullable Void> stopped() {
        return stopped;
    }

    @Override
    public synchronized <T> CompletableFuture<T> ask(EngineCommand.Kind kind, Function<Transaction, T> action) {
        EngineCommand<T> command = new EngineCommand<>(kind, action, new CompletableFuture<>());
        if (!accepting || !pending.offer(command)) {
            String why = accepting ? "has " + MOST_PENDING + " requests waiting; try again soon" : "is stopping";
            command.answer().completeExceptionally(new Refusal(Refusal.Kind.STOPPING, "the server " + why));
        }
        return command.answer();
    }

    /** Answers what is waiting, then stops. */
    @Override
    public void close() {
        synchronized (this) {
            accepting = false;
            // If the queue is full, the thread is awake anyway.
            pending.offer(wakeUp);
        }
        stopped.handle((nothing, failure) -> true).join();
    }

    private synchronized boolean hasWork() {
        return accepting || !pending.isEmpty();
    }

    private void run(DurableScheduler scheduler, FaultBarrier barrier) {
        try {
            while (hasWork()) {
                List<EngineCommand<?>> batch = nextBatch(scheduler.nextEvent());
                ClockReading now = readClock();
                barrier.advanceTo(now);
                barrier.run(batch, now);
            }
            scheduler.close();
            stopped.complete(null);
        } catch (InterruptedException | RuntimeException | Error e) {
            stopped.completeExceptionally(e);
        }
    }

    private List<EngineCommand<?>> nextBatch(long next) throws InterruptedException {
        long sleep =
                next == NEVER ? LONGEST_SLEEP_MILLIS : Math.min(LONGEST_SLEEP_MILLIS, next * 1000 - clock.millis());
        List<EngineCommand<?>> batch = new ArrayList<>();
        EngineCommand<?> first = pending.poll(sleep, TimeUnit.MILLISECONDS);
        if (first != null) {
            batch.add(first);
            pending.drainTo(batch, LARGEST_BATCH - 1);
        }
        return batch;
    }

    private ClockReading readClock() {
        return new ClockReading(clock.instant().getEpochSecond(), monotonicMillis.getAsLong());
    }
}
