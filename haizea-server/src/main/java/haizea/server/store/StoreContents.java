package haizea.server.store;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.pcollections.TreePMap;

/** All that a store's files say, read and verified without changing any. */
record StoreContents(Manifest manifest, Snapshot snapshot, Path lastJournal, Journal.End end) {
    static StoreContents read(StoreFolder folder, Site site) throws IOException {
        Manifest manifest = Manifest.read(folder.path);
        for (LeaseTable table : manifest.tables()) {
            table.verify(folder.path);
        }
        LeaseDecoder decoder = new LeaseDecoder(site);
        SortedMap<Integer, Lease> leases = new TreeMap<>();
        Map<String, String> notes = new HashMap<>();
        Consumer<LeaseDecoder.Batch> reader = batch -> {
            batch.leases().forEach(lease -> leases.put(lease.id(), lease));
            notes.putAll(batch.notes());
        };
        if (manifest.checkpoint() != null) {
            manifest.checkpoint().read(folder.path, 0, Integer.MAX_VALUE, decoder, reader);
        }
        long[] time = {manifest.time()};
        Journal.End end = new Journal.End(manifest.firstRecord(), 0, true);
        List<Long> journals = folder.journals().stream()
                .filter(first -> first >= manifest.firstRecord())
                .toList();
        if (!journals.contains(manifest.firstRecord())) {
            throw new DamageException(folder.journal(manifest.firstRecord()), "is missing");
        }
        for (long first : journals) {
            if (first != end.nextNumber()) {
                throw new DamageException(
                        folder.journal(first),
                        "should follow record " + (end.nextNumber() - 1) + ", so records are missing");
            }
            end = Journal.read(folder.journal(first), first, payload -> {
                LeaseDecoder.Batch batch = decoder.decode(payload);
                reader.accept(batch);
                time[0] = batch.time();
            });
        }
        if (end.nextNumber() <= manifest.lastKnownRecord()) {
            throw new DamageException(
                    folder.journal(journals.get(journals.size() - 1)),
                    "is cut short: it reached record " + manifest.lastKnownRecord());
        }
        Snapshot empty = new Snapshot(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), manifest.nextId(), 0);
        return new StoreContents(
                manifest,
                empty.with(leases.values(), notes, time[0]),
                folder.journal(journals.get(journals.size() - 1)),
                end);
    }
}
