package haizea.server.store.disk;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.formats.io.WholeFile;
import haizea.formats.text.InputException;
import haizea.server.store.Batch;
import haizea.server.store.BatchLog;
import haizea.server.store.FinishedLeases;
import haizea.server.store.LeaseQuery;
import haizea.server.store.LeaseStore;
import haizea.server.store.Snapshot;
import haizea.server.store.StoreException;
import haizea.server.store.encoding.Encoder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The durable store: each batch is one synced journal record, and now and then a checkpoint replaces the journal. */
public final class DiskStore implements LeaseStore {
    /** A lease is written when it starts, nears its end, stops and ends, and its history may double its size. */
    private static final int RECORDS_OWED = 8;

    private static final long USUAL_LEASE_BYTES = 200;
    private static final long PROBE_BYTES = 131_072;

    private final StoreFolder folder;
    private final FileChannel lock;
    private final long journalBytes;
    private final Consumer<String> problems;
    private final Checkpoints checkpoints;
    private final Reserve reserve;
    private final BatchLog log;
    private Journal journal;
    private volatile Snapshot snapshot;
    private long bytesWritten = USUAL_LEASE_BYTES;
    private long entriesWritten = 1;
    /** Of the batches that hold leases, with the records that go with them. */
    private long leaseBytesWritten = USUAL_LEASE_BYTES;

    private long leasesWritten = 1;
    private boolean lastWriteFailed;

    private DiskStore(
            StoreFolder folder,
            FileChannel lock,
            Site site,
            long journalBytes,
            Executor checkpointer,
            Consumer<String> problems)
            throws IOException {
        this.folder = folder;
        this.lock = lock;
        this.journalBytes = journalBytes;
        this.problems = problems;
        StoreContents contents = StoreContents.read(folder, site);
        if (contents.endsInATornWrite()) {
            problems.accept("The journal ends in an incomplete write, as a crash leaves one; it is dropped");
        }
        if (contents.manifest().format() == Format.FIRST) {
            contents = Migration.run(folder, contents, site);
            problems.accept("The store was brought from format 1 to format 2");
        }
        snapshot = contents.snapshot();
        log = new BatchLog(snapshot);
        checkpoints = new Checkpoints(folder, site, contents.manifest(), checkpointer, problems);
        journal = new Journal(contents.lastJournal(), contents.end());
        folder.tidy(contents.manifest());
        reserve = new Reserve(folder.path.resolve(StoreFolder.RESERVE));
    }

    /** Opens the store in a folder, or makes a new one. A checkpoint follows each {@code journalBytes}. */
    public static DiskStore open(Path path, Site site, long journalBytes, Consumer<String> problems)
            throws IOException {
        return open(path, site, journalBytes, work -> new Thread(work, "checkpoint").start(), problems);
    }

    /** With what runs the checkpoints. */
    public static DiskStore open(
            Path path, Site site, long journalBytes, Executor checkpointer, Consumer<String> problems)
            throws IOException {
        StoreFolder folder = new StoreFolder(path);
        // Asked before the lock too, so that not even a lock file is left in a folder that is not ours.
        if (!folder.isUnused()) {
            Manifest.read(path);
        }
        FileChannel lock = folder.lock();
        try {
            if (folder.isUnused()) {
                folder.create();
            }
            return new DiskStore(folder, lock, site, journalBytes, checkpointer, problems);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    @Override
    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public Optional<Lease> find(int id) {
        Optional<Lease> recent = snapshot.find(id);
        try {
            return recent.isPresent() ? recent : checkpoints.findFinished(id);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    @Override
    public List<Lease> finished(LeaseQuery query) {
        try {
            return query.merge(snapshot.finished().select(query), checkpoints.selectFinished(query));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static StoreException unreadable(IOException cause) {
        return new StoreException("the server cannot read its history", cause);
    }

    @Override
    public Optional<List<Batch>> batchesAfter(long sequence, Duration wait) throws InterruptedException {
        return log.after(sequence, wait);
    }

    @Override
    public synchronized long beginEpoch() {
        return log.beginEpoch();
    }

    @Override
    public boolean hasRoom() {
        long owed = RECORDS_OWED
                * (leaseBytesWritten / leasesWritten)
                * snapshot.live().size();
        try {
            if (lastWriteFailed) {
                reserve.probe(owed, PROBE_BYTES);
                lastWriteFailed = false;
            }
            reserve.keep(owed);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public synchronized void append(Batch batch, boolean owed) throws IOException {
        log.requireNext(batch);
        byte[] record = Encoder.batch(batch);
        try {
            journal.append(record);
        } catch (IOException e) {
            lastWriteFailed = true;
            if (!owed || !reserve.giveUp(record.length)) {
                throw e;
            }
            journal.append(record);
        }
        bytesWritten += record.length;
        entriesWritten += batch.leases().size() + batch.records().size();
        leaseBytesWritten += batch.leases().isEmpty() ? 0 : record.length;
        leasesWritten += batch.leases().size();
        snapshot = snapshot.with(batch);
        log.add(batch);
        // A checkpoint costs what is live, so the journal may grow as large before the next is worth it.
        long live = leaseBytesWritten / leasesWritten * snapshot.live().size()
                + bytesWritten / entriesWritten * snapshot.records().size();
        long worthwhile = Math.max(journalBytes, live / 2);
        if (journal.length() > worthwhile && !lastWriteFailed && !checkpoints.isBusy()) {
            beginCheckpoint();
        }
    }

    private void beginCheckpoint() {
        long firstRecord = journal.nextNumber();
        Journal full = journal;
        try {
            journal = new Journal(folder.journal(firstRecord), new Journal.End(firstRecord, 0, true));
        } catch (IOException e) {
            abandonJournal(firstRecord, e);
            return;
        }
        Snapshot whole = snapshot;
        checkpoints.begin(whole);
        snapshot = whole.withFinished(FinishedLeases.NONE);
        try {
            full.close();
        } catch (IOException e) {
            problems.accept("A replaced journal could not be closed: " + InputException.describe(e));
        }
    }

    /** Records go on in the old journal, so an empty new one would claim numbers that it does not have. */
    private void abandonJournal(long firstRecord, IOException cause) {
        lastWriteFailed = true;
        problems.accept("A new journal could not be begun: " + InputException.describe(cause));
        try {
            Files.deleteIfExists(folder.journal(firstRecord));
            WholeFile.syncFolder(folder.path);
        } catch (IOException e) {
            throw new StoreException("a journal of the store that was half begun could not be removed", e);
        }
    }

    @Override
    public void close() throws IOException {
        checkpoints.close(journal.nextNumber() - 1);
        try (lock;
                reserve) {
            journal.close();
        }
    }
}
