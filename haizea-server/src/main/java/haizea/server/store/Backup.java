package haizea.server.store;

import static java.util.Objects.requireNonNull;

import haizea.config.WholeFile;
import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.FileUtils;

/** Copies a store, also while a server writes to it. The copy has every lease that was acknowledged before it began. */
public final class Backup {
    private static final int ATTEMPTS = 20;

    /** Placements are not used, so any site will do to read them. */
    private static final Site ANY_SITE = new Site(Nodes.of(1, Capacity.of(1, 1)));

    private Backup() {}

    /** Makes the folder {@code target}, whole and verified or not at all, and returns what it holds. */
    public static Snapshot copy(Path store, Path target) throws IOException {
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
            Snapshot snapshot = copyUntilConsistent(new StoreFolder(store), new StoreFolder(partial));
            WholeFile.syncFolder(partial);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            WholeFile.syncFolder(parent);
            return snapshot;
        } finally {
            FileUtils.deleteDirectory(partial.toFile());
        }
    }

    /** A checkpoint may delete files under us. Tables never change, so each attempt adds to the ones before. */
    private static Snapshot copyUntilConsistent(StoreFolder from, StoreFolder to) throws IOException {
        for (int attempt = 1; ; attempt++) {
            Manifest manifest = Manifest.read(from.path);
            try {
                for (long first : from.journals()) {
                    copyFile(from.journal(first), to.journal(first));
                }
                for (LeaseTable table : manifest.tables()) {
                    if (!Files.exists(to.path.resolve(table.name()))) {
                        copyFile(from.path.resolve(table.name()), to.path.resolve(table.name()));
                    }
                }
                manifest.write(to.path);
                to.tidy(manifest);
                return StoreContents.read(to, ANY_SITE).snapshot();
            } catch (NoSuchFileException | DamageException e) {
                if (attempt == ATTEMPTS || Manifest.read(from.path).equals(manifest)) {
                    throw e;
                }
            }
        }
    }

    private static void copyFile(Path from, Path to) throws IOException {
        Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING);
        try (FileChannel channel = FileChannel.open(to, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }
}
