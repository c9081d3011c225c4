package haizea.server.store.disk;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.formats.io.WholeFile;
import haizea.formats.records.RecordChanges;
import haizea.server.store.Batch;
import haizea.server.store.Snapshot;
import haizea.server.store.StoredRecord;
import haizea.server.store.encoding.Encoder;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** Copies a store, also while a server writes to it. The copy has every lease that was acknowledged before it began. */
public final class Backup {
    /** Placements are not used, so any site will do to read them. */
    private static final Site ANY_SITE = new Site(Nodes.of(1, Capacity.of(1, 1)));

    private Backup() {}

    /** Adds to a copy before it is put in its place. */
    public interface Supplement {
        /** May write other files into the folder. Returns the records to store in the copy. */
        RecordChanges add(Path folder, Snapshot contents) throws IOException;
    }

    /**
     * Makes the folder {@code target} in the current format, whole and verified or not at all, and returns what it held
     * before the supplement.
     *
     * @param lastEpoch the copy's writers get later ones than this
     */
    public static Snapshot copy(Path store, Path target, long lastEpoch, Supplement supplement) throws IOException {
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(target.toString());
        }
        if (new StoreFolder(store).isUnused()) {
            throw new IOException("there is no store there yet");
        }
        Path parent =
                Files.createDirectories(requireNonNull(target.toAbsolutePath().getParent()));
        Path partial = Files.createTempDirectory(parent, "." + target.getFileName());
        try {
            StoreContents contents = copyUntilConsistent(new StoreFolder(store), new StoreFolder(partial));
            if (contents.manifest().format() == Format.FIRST) {
                contents = Migration.run(new StoreFolder(partial), contents, ANY_SITE);
            }
            Snapshot snapshot = contents.snapshot();
            List<StoredRecord> records = StoredRecord.of(supplement.add(partial, snapshot));
            try (Journal journal = new Journal(contents.lastJournal(), contents.end())) {
                journal.append(Encoder.batch(new Batch(
                        Math.max(lastEpoch, snapshot.epoch()),
                        snapshot.sequence() + 1,
                        snapshot.time(),
                        List.of(),
                        records)));
            }
            WholeFile.syncFolder(partial);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            WholeFile.syncFolder(parent);
            return snapshot;
        } finally {
            FileUtils.deleteDirectory(partial.toFile());
        }
    }

    /** What a store holds, without changing it. */
    public static Snapshot read(Path store) throws IOException {
        return StoreContents.read(new StoreFolder(store), ANY_SITE).snapshot();
    }

    /** Keeps servers from opening the store until it is closed. It fails if one has it open. */
    public static Closeable lock(Path store) throws IOException {
        return new StoreFolder(store).lock();
    }
    /** A checkpoint deletes the files that it replaces, so those are all opened before any is copied. */
    private static StoreContents copyUntilConsistent(StoreFolder from, StoreFolder to) throws IOException {
        while (true) {
            Manifest manifest = Manifest.read(from.path);
            Map<String, InputStream> opened = new HashMap<>();
            try {
                if (!openReplaceable(from, manifest, opened)) {
                    continue;
                }
                for (Map.Entry<String, InputStream> file : opened.entrySet()) {
                    write(file.getValue(), to.path.resolve(file.getKey()));
                }
            } finally {
                IOUtils.close(opened.values().toArray(InputStream[]::new));
            }
            for (HistoryTable table : manifest.history()) {
                try (InputStream in = Files.newInputStream(from.path.resolve(table.name()))) {
                    write(in, to.path.resolve(table.name()));
                }
            }
            if (manifest.format() == Format.CURRENT) {
                manifest.write(to.path);
            }
            return StoreContents.read(to, manifest, ANY_SITE);
        }
    }

    /** Tells whether the manifest still counted when all were open. Nothing that it needs is deleted until then. */
    private static boolean openReplaceable(StoreFolder from, Manifest manifest, Map<String, InputStream> opened)
            throws IOException {
        List<Path> files = new ArrayList<>();
        from.journals(manifest).forEach(first -> files.add(from.journal(manifest.format(), first)));
        if (manifest.checkpoint() != null) {
            files.add(from.path.resolve(manifest.checkpoint().name()));
        }
        try {
            for (Path file : files) {
                opened.put(String.valueOf(file.getFileName()), Files.newInputStream(file));
            }
        } catch (NoSuchFileException e) {
            if (Manifest.read(from.path).equals(manifest)) {
                throw e;
            }
        }
        return Manifest.read(from.path).equals(manifest);
    }

    private static void write(InputStream content, Path to) throws IOException {
        Files.copy(content, to);
        StoreFolder.sync(to);
    }
}
