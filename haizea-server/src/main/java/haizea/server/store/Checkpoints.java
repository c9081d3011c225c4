package haizea.server.store;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.formats.io.WholeFile;
import haizea.formats.text.InputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.pcollections.TreePMap;

/** Moves what the journal holds into tables, on a thread of its own, and finds leases that have gone there. */
final class Checkpoints {
    private final StoreFolder folder;
    private final Site site;
    private final Consumer<String> problems;
    private volatile Manifest manifest;

    /** Finished leases on their way to a history table. */
    private volatile TreePMap<Integer, Lease> inTransit = TreePMap.empty();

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

    /** Takes over the snapshot's finished leases, and starts to write it. It holds all records before this one. */
    void begin(Snapshot snapshot, long firstRecord) {
        TreePMap<Integer, Lease> finished = snapshot.finished().plusAll(inTransit);
        inTransit = finished;
        idle.acquireUninterruptibly();
        writer.execute(() -> {
            try {
                write(snapshot.withFinished(finished), firstRecord);
            } finally {
                idle.release();
            }
        });
    }

    Optional<Lease> findFinished(int id) throws IOException {
        List<Lease> found = new ArrayList<>();
        forEachFinished(id, id, found::add);
        return found.stream().findFirst();
    }

    /** In no order, and perhaps twice. */
    void forEachFinished(int firstId, int lastId, Consumer<Lease> reader) throws IOException {
        inTransit.subMap(firstId, true, lastId, true).values().forEach(reader);
        LeaseDecoder decoder = new LeaseDecoder(site);
        for (LeaseTable table : manifest.history()) {
            table.read(
                    folder.path,
                    firstId,
                    lastId,
                    decoder,
                    batch -> batch.leases().forEach(reader));
        }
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

    private void write(Snapshot snapshot, long firstRecord) {
        try {
            try {
                List<LeaseTable> history = new ArrayList<>(manifest.history());
                if (!snapshot.finished().isEmpty()) {
                    history.add(LeaseTable.write(folder.table("history", firstRecord), snapshot.finished(), Map.of()));
                }
                LeaseTable live = snapshot.live().isEmpty() && snapshot.notes().isEmpty()
                        ? null
                        : LeaseTable.write(folder.table("checkpoint", firstRecord), snapshot.live(), snapshot.notes());
                WholeFile.syncFolder(folder.path);
                Manifest next =
                        new Manifest(firstRecord, firstRecord - 1, snapshot.nextId(), snapshot.time(), live, history);
                next.write(folder.path);
                manifest = next;
                inTransit = TreePMap.empty();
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
