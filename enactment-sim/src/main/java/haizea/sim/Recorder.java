package haizea.sim;

import haizea.core.accounting.Probe;
import haizea.core.accounting.ProbeGroup;
import haizea.core.lease.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Tells probes everything, in order, on a thread of its own, so that the scheduler does not wait for their output. */
final class Recorder implements Probe, AutoCloseable {
    private static final int BATCH_SIZE = 2048;

    private final Probe probes;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private List<Runnable> batch = new ArrayList<>(BATCH_SIZE);
    private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);

    Recorder(List<Probe> probes) {
        this.probes = new ProbeGroup(probes);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        add(() -> probes.leaseChanged(before, after, now));
    }

    @Override
    public void loadReported(int lease, double[] percent, long now) {
        add(() -> probes.loadReported(lease, percent, now));
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        add(() -> probes.hostChanged(host, isUp, now));
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        add(() -> probes.leaseClosed(lease, now));
    }

    @Override
    public void runEnded(long now) {
        catchUp();
        probes.runEnded(now);
    }

    /** Until the next change, the probes are up to date and the caller's own. A probe's failure is thrown here. */
    void catchUp() {
        awaitBatch();
        takeBatch().forEach(Runnable::run);
    }

    /** After a failure, too, the log gets all that came before. */
    @Override
    public void close() {
        thread.shutdown();
        catchUp();
    }

    private void add(Runnable news) {
        batch.add(news);
        if (batch.size() == BATCH_SIZE) {
            awaitBatch();
            List<Runnable> full = takeBatch();
            underWay = CompletableFuture.runAsync(() -> full.forEach(Runnable::run), thread);
        }
    }

    private List<Runnable> takeBatch() {
        List<Runnable> taken = batch;
        batch = new ArrayList<>(taken.size());
        return taken;
    }

    private void awaitBatch() {
        try {
            underWay.join();
        } catch (CompletionException e) {
            batch.clear();
            underWay = CompletableFuture.completedFuture(null);
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
