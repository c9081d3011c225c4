package haizea.server.store.disk;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.server.store.Batch;
import haizea.server.store.Snapshot;
import haizea.server.store.StoredRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** All that a store's files say, in either format, read and verified without changing any. */
record StoreContents(Manifest manifest, Snapshot snapshot, Path lastJournal, Journal.End end) {
    static StoreContents read(StoreFolder folder, Site site) throws IOException {
        return read(folder, Manifest.read(folder.path), site);
    }

    static StoreContents read(StoreFolder folder, Manifest manifest, Site site) throws IOException {
        for (Map.Entry<String, Long> table : manifest.tables().entrySet()) {
            TableFile.verify(folder.path.resolve(table.getKey()), table.getValue());
        }
        Replay replay = new Replay(manifest, site);
        if (manifest.checkpoint() != null) {
            Path file = folder.path.resolve(manifest.checkpoint().name());
            TableFile.forEach(file, bytes -> replay.add(file, 0, bytes));
        }
        List<Long> journals = folder.journals(manifest);
        Path last = folder.journal(manifest.format(), manifest.firstRecord());
        if (!journals.contains(manifest.firstRecord())) {
            throw new DamageException(last, "is missing");
        }
        Journal.End end = new Journal.End(manifest.firstRecord(), 0, true);
        for (long first : journals) {
            Path file = folder.journal(manifest.format(), first);
            if (first != end.nextNumber()) {
                throw new DamageException(
                        file, "should follow record " + (end.nextNumber() - 1) + ", so records are missing");
            }
            end = Journal.read(file, first, (number, bytes) -> replay.advanceTo(replay.add(file, number, bytes)));
            last = file;
        }
        if (end.nextNumber() <= manifest.lastKnownRecord()) {
            throw new DamageException(last, "is cut short: it reached record " + manifest.lastKnownRecord());
        }
        return new StoreContents(
                manifest, Snapshot.empty(manifest.nextId()).with(replay.sum(end.nextNumber() - 1)), last, end);
    }

    boolean endsInATornWrite() throws IOException {
        return Files.size(lastJournal) > end.length();
    }

    /** Sums batches up into one, which is cheaper than a snapshot for each. */
    private static final class Replay {
        private final Format.BatchReader reader;
        private final SortedMap<Integer, Lease> leases = new TreeMap<>();
        private final Map<List<String>, StoredRecord> records = new HashMap<>();
        private long epoch;
        private long time;

        Replay(Manifest manifest, Site site) {
            reader = manifest.format().reader(site);
            epoch = manifest.epoch();
            time = manifest.time();
        }

        Batch add(Path file, long sequence, byte[] bytes) throws DamageException {
            Batch batch = reader.read(file, sequence, bytes);
            batch.leases().forEach(lease -> leases.put(lease.id(), lease));
            batch.records()
                    .forEach(record -> records.compute(
                            List.of(record.type(), record.key()),
                            (key, earlier) -> record.isRemoval() ? null : record));
            return batch;
        }

        void advanceTo(Batch batch) {
            epoch = batch.epoch();
            time = batch.time();
        }

        Batch sum(long sequence) {
            return new Batch(epoch, sequence, time, List.copyOf(leases.values()), List.copyOf(records.values()));
        }
    }
}
