package haizea.server;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.config.options.Options;
import haizea.config.options.ServerOptions;
import haizea.enactment.model.Stored;
import haizea.formats.io.WholeFile;
import haizea.server.access.TokenFile;
import haizea.server.access.TokenRequirement;
import haizea.server.events.EventLog;
import haizea.server.hosts.ServerPort;
import haizea.server.store.Backup;
import haizea.server.store.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Takes and restores backups. One is a copy of the store, with the token file and the private images beside it. */
public final class Backups {
    private static final String TOKENS = "tokens";
    private static final String IMAGES = "images";
    private static final String ALL_HOSTS = "all";

    /** What a backup holds. */
    public record Contents(Snapshot store, boolean hasTokens, int images) {}

    /**
     * What a restore did.
     *
     * @param replaced where the store that was in use is now
     * @param keptTokens whether the server's token file was left as it was, though the backup has one
     */
    public record Restored(Contents contents, Optional<Path> replaced, boolean keptTokens) {}

    private final Path store;
    private final Path tokens;
    private final Path images;

    public Backups(Configuration config) {
        store = ServerSetup.storeFolder(config)
                .orElseThrow(() ->
                        config.problem(Options.PERSISTENCE_FILE, "persistence-file is none, so there is no store"));
        tokens = config.get(ServerOptions.TOKEN_FILE);
        images = config.get(LibvirtOptions.PRIVATE_IMAGE_DIR);
    }

    public Path store() {
        return store;
    }

    public Contents take(Path target) throws IOException {
        Snapshot copy = Backup.copy(store, target, (folder, contents) -> {
            if (Files.exists(tokens)) {
                copy(tokens, folder.resolve(TOKENS));
            }
            passOnTokenRequirement(store, folder);
            copyMissingImages(images, folder.resolve(IMAGES));
            // Here, so that a copy that is put back by hand has the mark too.
            return contents.notes().containsKey(ServerPort.MODE) ? Map.of(Stored.RESTORED, ALL_HOSTS) : Map.of();
        });
        return contents(target, copy);
    }

    /** Deletes nothing. A token file that exists is kept unless asked, since the backup's may hold revoked tokens. */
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
            Snapshot copy = Backup.copy(backup, fresh, (folder, contents) -> {
                passOnTokenRequirement(place, folder);
                passOnTokenRequirement(backup, folder);
                return notesAfterRestore(contents, place);
            });
            boolean hasTokens = Files.exists(backup.resolve(TOKENS));
            boolean keepsTokens = hasTokens && Files.exists(tokens) && !replaceTokens;
            if (hasTokens && !keepsTokens) {
                copy(backup.resolve(TOKENS), tokens);
            }
            copyMissingImages(backup.resolve(IMAGES), images);
            Files.move(place, replaced, StandardCopyOption.ATOMIC_MOVE);
            Files.move(fresh, place, StandardCopyOption.ATOMIC_MOVE);
            WholeFile.syncFolder(requireNonNull(place.getParent()));
            if (!hadStore) {
                PathUtils.deleteDirectory(replaced);
            }
            return new Restored(contents(backup, copy), Optional.of(replaced).filter(any -> hadStore), keepsTokens);
        }
    }

    private void passOnTokenRequirement(Path from, Path to) {
        if (new TokenRequirement(new TokenFile(tokens), from).applies()) {
            new TokenRequirement(new TokenFile(tokens), to).remember();
        }
    }
    /** Ids of leases and events go on from those of the replaced store. */
    private static Map<String, String> notesAfterRestore(Snapshot backup, Path replaced) {
        Map<String, String> notes = new HashMap<>();
        if (backup.notes().containsKey(ServerPort.MODE)) {
            notes.put(Stored.RESTORED, ALL_HOSTS);
        }
        try {
            Snapshot latest = Backup.read(replaced);
            notes.put(
                    Stored.LAST_ID,
                    Long.toString(Math.max(latest.nextId() - 1, highest(Stored.LAST_ID, backup, latest))));
            notes.put(EventLog.LAST_ID, Long.toString(highest(EventLog.LAST_ID, backup, latest)));
            return notes;
        } catch (IOException e) {
            // A store that is lost or damaged is the usual reason for a restore. The hosts then tell the ids.
            return notes;
        }
    }

    private static long highest(String counter, Snapshot one, Snapshot other) {
        return Math.max(
                Long.parseLong(one.notes().getOrDefault(counter, "0")),
                Long.parseLong(other.notes().getOrDefault(counter, "0")));
    }

    private static Contents contents(Path backup, Snapshot store) throws IOException {
        long count = imagesIn(backup.resolve(IMAGES)).stream()
                .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
                .count();
        return new Contents(store, Files.exists(backup.resolve(TOKENS)), (int) count);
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
