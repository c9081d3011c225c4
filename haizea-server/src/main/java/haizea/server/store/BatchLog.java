package haizea.server.store;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * For a store that one process has to itself: checks the order of batches, and keeps the latest for readers that
 * follow.
 */
public final class BatchLog {
    /** Leases and records, in all batches but the latest. */
    private static final int MOST_CHANGES_KEPT = 10_000;

    private final Deque<Batch> latest = new ArrayDeque<>();
    private long epoch;
    private long sequence;
    private long changesKept;

    public BatchLog(Snapshot stored) {
        epoch = stored.epoch();
        sequence = stored.sequence();
    }

    /** It needs no write, and so works on a full disk: a writer in an earlier process has ended with it. */
    public synchronized long beginEpoch() {
        return ++epoch;
    }

    /** The store must keep {@link #beginEpoch} out from this call until it has added the batch. */
    public synchronized void requireNext(Batch batch) {
        if (batch.epoch() < epoch) {
            throw new DeposedException(batch.epoch(), epoch);
        }
        if (batch.epoch() > epoch || batch.sequence() != sequence + 1) {
            throw new IllegalArgumentException("Batch " + batch.sequence() + " of epoch " + batch.epoch()
                    + " cannot follow batch " + sequence + " in epoch " + epoch);
        }
    }

    public synchronized void add(Batch batch) {
        while (changesKept > MOST_CHANGES_KEPT) {
            changesKept -= changesIn(latest.removeFirst());
        }
        latest.addLast(batch);
        changesKept += changesIn(batch);
        sequence = batch.sequence();
        notifyAll();
    }

    /** See {@link LeaseStore#batchesAfter}. */
    public synchronized Optional<List<Batch>> after(long seen, Duration wait) throws InterruptedException {
        long deadline = System.nanoTime() + wait.toNanos();
        // A snapshot may be ahead of this log for a moment.
        while (seen >= sequence && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        long missed = Math.max(0, sequence - seen);
        return missed > latest.size()
                ? Optional.empty()
                : Optional.of(latest.stream().skip(latest.size() - missed).toList());
    }

    private static int changesIn(Batch batch) {
        return Math.max(1, batch.leases().size() + batch.records().size());
    }
}
