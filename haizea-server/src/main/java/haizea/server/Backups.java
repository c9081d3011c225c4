package haizea.server;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.config.options.Options;
import haizea.config.options.ServerOptions;
import haizea.enactment.model.Stored;
import haizea.formats.io.WholeFile;
import haizea.formats.records.Counter;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.server.access.TokenBackup;
import haizea.server.access.TokenFile;
import haizea.server.events.EventLog;
import haizea.server.hosts.ServerPort;
import haizea.server.store.Snapshot;
import haizea.server.store.disk.Backup;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Takes and restores backups. One is a copy of the store, with the token file and the private images beside it. */
public final class Backups {

    private static final String IMAGES = "images";

    /** What a backup holds. */
    public record Contents(Snapshot store, boolean hasTokens, int images) {}

    /**
     * What a restore did.
     *
     * @param replaced where the store that was in use is now
     */
    public record Restored(Contents contents, Optional<Path> replaced, TokenBackup.Result tokens) {}

    private final Path store;
    private final TokenBackup tokens;
    private final Path images;

    public Backups(Configuration config) {
        store = ServerSetup.storeFolder(config)
                .orElseThrow(() ->
                        config.problem(Options.PERSISTENCE_FILE, "persistence-file is none, so there is no store"));
        tokens = new TokenBackup(new TokenFile(config.get(ServerOptions.TOKEN_FILE)));
        images = config.get(LibvirtOptions.PRIVATE_IMAGE_DIR);
    }

    public Path store() {
        return store;
    }

    public Contents take(Path target) throws IOException {
        Snapshot copy = Backup.copy(store, target, 0, (folder, contents) -> {
            tokens.take(store, folder);
            copyMissingImages(images, folder.resolve(IMAGES));
            // Here, so that a copy that is put back by hand has the mark too.
            return markAsRestored(contents);
        });
        return contents(target, copy);
    }

    /** Deletes nothing. {@code replaceTokens} asks for the backup's tokens even if the server has later ones. */
    public Restored restore(Path backup, boolean replaceTokens) throws IOException {
        if (!Files.exists(backup.resolve("manifest"))) {
            throw new IOException("it is not a folder that haizea-backup has made");
        }
        Path place = Files.exists(store) ? store.toRealPath() : store.toAbsolutePath();
        if (backup.toRealPath().startsWith(place)) {
            throw new IOException("it is the store itself, or inside it");
        }
        boolean hadStore = Files.exists(place) && !PathUtils.isEmptyDirectory(place);
        String suffix = "-" + System.currentTimeMillis() / 1000;
        Path fresh = Path.of(place + ".restoring" + suffix);
        Path replaced = Path.of(place + ".replaced" + suffix);
        Closeable lock = Backup.lock(place);
        try (lock) {
            Snapshot latest = readIfPossible(place);
            TokenBackup.Folder inUse = new TokenBackup.Folder(place, latest.records());
            Snapshot copy = Backup.copy(backup, fresh, latest.epoch(), (folder, contents) -> {
                tokens.passOn(inUse, folder);
                tokens.passOn(new TokenBackup.Folder(backup, contents.records()), folder);
                return markAsRestored(contents).addAll(idsAfter(contents, latest));
            });
            TokenBackup.Result ofTokens =
                    tokens.restore(new TokenBackup.Folder(backup, copy.records()), inUse, fresh, replaceTokens);
            copyMissingImages(backup.resolve(IMAGES), images);
            Files.move(place, replaced, StandardCopyOption.ATOMIC_MOVE);
            Files.move(fresh, place, StandardCopyOption.ATOMIC_MOVE);
            WholeFile.syncFolder(requireNonNull(place.getParent()));
            if (!hadStore) {
                PathUtils.deleteDirectory(replaced);
            }
            return new Restored(contents(backup, copy), Optional.of(replaced).filter(any -> hadStore), ofTokens);
        }
    }

    private static Snapshot readIfPossible(Path store) {
        try {
            return Backup.read(store);
        } catch (IOException e) {
            // A store that is lost or damaged is the usual reason for a restore. The hosts then tell the ids.
            return Snapshot.EMPTY;
        }
    }

    private static RecordChanges markAsRestored(Snapshot backup) {
        boolean hasRealHosts = backup.records().get(ServerPort.MODE).isPresent();
        return hasRealHosts
                ? new RecordChanges().put(Stored.RESTORED, Stored.Restored.NONE_HEARD)
                : new RecordChanges();
    }

    /** Ids of leases and events go on from those of the replaced store. */
    private static RecordChanges idsAfter(Snapshot backup, Snapshot replaced) {
        return new RecordChanges()
                .put(
                        Stored.LAST_LEASE,
                        new Counter(Math.max(replaced.nextId() - 1, highest(Stored.LAST_LEASE, backup, replaced))))
                .put(EventLog.LAST_ID, new Counter(highest(EventLog.LAST_ID, backup, replaced)));
    }

    private static long highest(RecordKey<Counter> counter, Snapshot one, Snapshot other) {
        return Math.max(
                Counter.of(one.records().get(counter)),
                Counter.of(other.records().get(counter)));
    }

    private static Contents contents(Path backup, Snapshot store) throws IOException {
        long count = imagesIn(backup.resolve(IMAGES)).stream()
                .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
                .count();
        return new Contents(store, TokenBackup.hasTokens(backup), (int) count);
    }

    /** With their hidden marks, and without those that are being written. */
    private static List<Path> imagesIn(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> files =
                Files.find(folder, 2, (file, attributes) -> attributes.isRegularFile(), FileVisitOption.FOLLOW_LINKS)) {
            return files.map(folder::relativize)
                    .filter(file -> file.toString().matches("~[^/]*/(?!\\..*\\.part$).+"))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static void copyMissingImages(Path from, Path to) throws IOException {
        for (Path image : imagesIn(from)) {
            if (!Files.exists(to.resolve(image)) && Files.exists(from.resolve(image))) {
                Files.createDirectories(
                        to, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                copy(from.resolve(image), to.resolve(image));
                // Hosts know an image by its time, and would be sent it again.
                Files.setLastModifiedTime(to.resolve(image), Files.getLastModifiedTime(from.resolve(image)));
            }
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (WholeFile whole = new WholeFile(to, WholeFile.ownerOnly()).removedOnExit()) {
            Files.copy(from, whole.stream());
            whole.commit();
        }
    }
}
