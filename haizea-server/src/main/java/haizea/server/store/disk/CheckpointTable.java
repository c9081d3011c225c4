package haizea.server.store.disk;

import haizea.core.lease.Lease;
import haizea.server.store.Batch;
import haizea.server.store.Snapshot;
import haizea.server.store.StoredRecord;
import haizea.server.store.encoding.Encoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The file that holds a snapshot's unfinished leases and its records, as a row of batches. */
record CheckpointTable(String name, long checksum) {
    /** Bounds the memory that writing takes. */
    private static final int CHANGES_IN_A_BATCH = 500;

    static CheckpointTable write(Path file, Snapshot snapshot) throws IOException {
        List<Lease> leases = List.copyOf(snapshot.live().values());
        List<StoredRecord> records = snapshot.records().toList();
        long checksum = TableFile.write(file, sink -> {
            for (int from = 0; from <= Math.max(leases.size(), records.size()); from += CHANGES_IN_A_BATCH) {
                sink.put(from, Encoder.batch(new Batch(0, 0, 0, slice(leases, from), slice(records, from))));
            }
        });
        return new CheckpointTable(String.valueOf(file.getFileName()), checksum);
    }

    private static <T> List<T> slice(List<T> all, int from) {
        return all.subList(Math.min(from, all.size()), Math.min(from + CHANGES_IN_A_BATCH, all.size()));
    }
}
