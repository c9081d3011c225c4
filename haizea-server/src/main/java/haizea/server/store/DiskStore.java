package haizea.server.store;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.formats.io.WholeFile;
import haizea.formats.text.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.pcollections.TreePMap;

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
    private Journal journal;
    private volatile Snapshot snapshot;
    private long bytesWritten = USUAL_LEASE_BYTES;
    private long entriesWritten = 1;
    /** Of the records that hold leases, with the notes that go with them. */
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
        snapshot = contents.snapshot();
        checkpoints = new Checkpoints(folder, site, contents.manifest(), checkpointer, problems);
        if (Files.size(contents.lastJournal()) > contents.end().length()) {
            problems.accept("The journal ends in an incomplete write, as a crash leaves one; it is dropped");
        }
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
    public Optional<Lease> find(int id) throws IOException {
        Optional<Lease> recent = snapshot.find(id);
        return recent.isPresent() || id < 1 ? recent : checkpoints.findFinished(id);
    }

    @Override
    public SortedMap<Integer, Lease> between(int firstId, int lastId) throws IOException {
        SortedMap<Integer, Lease> leases = LeaseStore.super.between(firstId, lastId);
        checkpoints.forEachFinished(firstId, lastId, lease -> leases.put(lease.id(), lease));
        return leases;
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
    public void append(Collection<Lease> changed, Map<String, String> notes, long time, boolean owed)
            throws IOException {
        byte[] record = LeaseEncoder.encode(time, changed, notes);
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
        entriesWritten += changed.size() + notes.size();
        leaseBytesWritten += changed.isEmpty() ? 0 : record.length;
        leasesWritten += changed.size();
        snapshot = snapshot.with(changed, notes, time);
        // A checkpoint costs what is live, so the journal may grow as large before the next is worth it.
        long worthwhile = Math.max(
                journalBytes,
                bytesWritten
                        / entriesWritten
                        * (snapshot.live().size() + snapshot.notes().size())
                        / 2);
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
        checkpoints.begin(whole, firstRecord);
        snapshot = whole.withFinished(TreePMap.empty());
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
            throw new UncheckedIOException("a journal that was half begun could not be removed", e);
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
