package haizea.server.store.disk;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.formats.text.ExplainedException;
import haizea.server.store.FinishedLeases;
import haizea.server.store.LeaseQuery;
import haizea.server.store.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings a store from format 1 to format 2. The new files are written beside the old ones, synced and read back. Then
 * the manifest is replaced, which is the one step that counts. Before it the store is whole in format 1, and the
 * migration begins again; after it the old files are only left-overs.
 */
final class Migration {
    private Migration() {}

    /** The caller must have the folder to itself. */
    static StoreContents run(StoreFolder folder, StoreContents old, Site site) throws IOException {
        // The earlier release may have run on since an attempt that was cut off.
        folder.tidy(old.manifest());
        StoreContents migrated;
        try {
            migrated = writeAndVerify(folder, old, site);
        } catch (IOException e) {
            folder.tidy(old.manifest());
            throw new IOException(
                    "it could not be brought to format 2, and is as it was: " + ExplainedException.describe(e), e);
        }
        migrated.manifest().write(folder.path);
        folder.tidy(migrated.manifest());
        return migrated;
    }

    private static StoreContents writeAndVerify(StoreFolder folder, StoreContents old, Site site) throws IOException {
        List<HistoryTable> history = new ArrayList<>();
        for (HistoryTable table : old.manifest().history()) {
            FinishedLeases leases = readHistory(folder.path.resolve(table.name()), site);
            HistoryTable converted =
                    HistoryTable.write(folder.table("history", StoreFolder.numberIn(table.name())), leases);
            requireSame(
                    List.copyOf(leases.byId().values()),
                    new HistoryReader(folder.path, List.of(converted), site).select(LeaseQuery.ALL));
            history.add(converted);
        }
        Snapshot before = old.snapshot();
        Manifest manifest = Manifest.writeTables(folder, before, history);
        new Journal(folder.journal(manifest.firstRecord()), new Journal.End(manifest.firstRecord(), 0, true)).close();
        StoreContents migrated = StoreContents.read(folder, manifest, site);
        requireSame(
                List.copyOf(before.live().values()),
                List.copyOf(migrated.snapshot().live().values()));
        requireSame(before.records().toList(), migrated.snapshot().records().toList());
        requireSame(
                List.copyOf(before.finished().byId().values()),
                new HistoryReader(
                                folder.path,
                                manifest.history()
                                        .subList(
                                                history.size(),
                                                manifest.history().size()),
                                site)
                        .select(LeaseQuery.ALL));
        return migrated;
    }

    private static FinishedLeases readHistory(Path file, Site site) throws IOException {
        Format.BatchReader reader = Format.FIRST.reader(site);
        List<Lease> leases = new ArrayList<>();
        TableFile.forEach(
                file, bytes -> leases.addAll(reader.read(file, 0, bytes).leases()));
        return FinishedLeases.NONE.plusAll(leases);
    }

    private static void requireSame(List<?> written, List<?> read) throws IOException {
        if (!written.equals(read)) {
            throw new IOException("the new files do not read back as they were written");
        }
    }
}
