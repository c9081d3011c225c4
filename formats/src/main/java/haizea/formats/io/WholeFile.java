package haizea.formats.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** A file that appears whole or not at all: it is written beside its place, synced, and renamed. */
public final class WholeFile implements Closeable {
    private final Path target;
    private final Path partial;
    private final FileChannel channel;

    public WholeFile(Path file, FileAttribute<?>... attributes) throws IOException {
        target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new FileSystemException(file.toString(), null, "it is not a plain file");
        }
        Files.createDirectories(requireNonNull(target.getParent()));
        partial =
                target.resolveSibling("." + target.getFileName() + "." + Long.toHexString(System.nanoTime()) + ".part");
        channel =
                FileChannel.open(partial, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), attributes);
    }

    /** For a file that takes long to write: an interrupted command then leaves nothing behind. */
    public WholeFile removedOnExit() {
        partial.toFile().deleteOnExit();
        return this;
    }

    /** Removes what killed writers of these files left behind. */
    public static void removeLeftovers(Path folder, Set<String> fileNames) throws IOException {
        try (DirectoryStream<Path> partials = Files.newDirectoryStream(folder, ".*.*.part")) {
            for (Path partial : partials) {
                if (fileNames.contains(
                        String.valueOf(partial.getFileName()).replaceFirst("^\\.(.*)\\.\\w+\\.part$", "$1"))) {
                    Files.deleteIfExists(partial);
                }
            }
        }
    }

    public static FileAttribute<?> ownerOnly() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    }

    /** Writes a short text whole, for its owner's eyes only. */
    public static void writePrivate(Path file, String text) throws IOException {
        try (WholeFile whole = new WholeFile(file, ownerOnly())) {
            whole.stream().write(text.getBytes(UTF_8));
            whole.commit();
        }
    }

    /** Makes a folder's list of names durable. */
    public static void syncFolder(Path folder) throws IOException {
        try (FileChannel names = FileChannel.open(folder, StandardOpenOption.READ)) {
            names.force(true);
        }
    }

    /** Unbuffered. Closing it is left to this object. */
    public OutputStream stream() {
        return Channels.newOutputStream(channel);
    }

    public void commit() throws IOException {
        channel.force(false);
        channel.close();
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        syncFolder(requireNonNull(target.getParent()));
    }

    /** Without a commit, leaves what was there before. */
    @Override
    public void close() throws IOException {
        channel.close();
        Files.deleteIfExists(partial);
    }
}
