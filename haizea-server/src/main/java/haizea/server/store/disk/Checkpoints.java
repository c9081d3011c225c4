package haizea.server.store.disk;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.formats.io.WholeFile;
import haizea.formats.text.InputException;
import haizea.server.store.FinishedLeases;
import haizea.server.store.LeaseQuery;
import haizea.server.store.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Moves what the journal holds into tables, on a thread of its own, and finds leases that have gone there. */
final class Checkpoints {
    private final StoreFolder folder;
    private final Site site;
    private final Consumer<String> problems;
    private volatile Manifest manifest;

    /** Finished leases on their way to a history table. */
    private volatile FinishedLeases inTransit = FinishedLeases.NONE;

    private final Executor writer;
    private final Semaphore idle = new Semaphore(1);

    Checkpoints(StoreFolder folder, Site site, Manifest manifest, Executor writer, Consumer<String> problems) {
        this.writer = writer;
        this.folder = folder;
        this.site = site;
        this.manifest = manifest;
        this.problems = problems;
    }

    boolean isBusy() {
        return idle.availablePermits() == 0;
    }

    /** Takes over the snapshot's finished leases, and starts to write it. */
    void begin(Snapshot snapshot) {
        FinishedLeases finished = snapshot.finished().plusAll(inTransit.byId().values());
        inTransit = finished;
        idle.acquireUninterruptibly();
        writer.execute(() -> {
            try {
                write(snapshot.withFinished(finished));
            } finally {
                idle.release();
            }
        });
    }

    Optional<Lease> findFinished(int id) throws IOException {
        Lease lease = inTransit.byId().get(id);
        return lease != null ? Optional.of(lease) : history().find(id);
    }

    List<Lease> selectFinished(LeaseQuery query) throws IOException {
        // Read in this order, a lease that reaches its table meanwhile is in one of the two.
        return query.merge(inTransit.select(query), history().select(query));
    }

    private HistoryReader history() {
        return new HistoryReader(folder.path, manifest.history(), site);
    }

    /** Waits for a checkpoint under way, then notes how far the journal reaches. */
    void close(long lastRecord) {
        try {
            idle.acquire();
            idle.release();
            if (lastRecord > manifest.lastKnownRecord()) {
                manifest.reaching(lastRecord).write(folder.path);
            }
        } catch (IOException e) {
            problems.accept("The journal's length could not be noted: " + InputException.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void write(Snapshot snapshot) {
        try {
            try {
                Manifest next = Manifest.writeTables(folder, snapshot, manifest.history());
                next.write(folder.path);
                manifest = next;
                inTransit = FinishedLeases.NONE;
            } finally {
                // After a failure either manifest may be in place, so the one on disk decides what can go.
                WholeFile.syncFolder(folder.path);
                Manifest onDisk = Manifest.read(folder.path);
                if (onDisk.equals(manifest)) {
                    folder.tidy(onDisk);
                }
            }
        } catch (IOException e) {
            problems.accept("A checkpoint failed, and the journal is kept instead: " + InputException.describe(e));
        }
    }
}
