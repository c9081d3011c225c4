package haizea.config;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** A file that appears whole or not at all: it is written beside its place, synced, and renamed. */
public final class WholeFile implements Closeable {
    private final Path target;
    private final Path partial;
    private final FileChannel channel;

    public WholeFile(Path file) throws IOException {
        target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new FileSystemException(file.toString(), null, "it is not a plain file");
        }
        Files.createDirectories(requireNonNull(target.getParent()));
        partial =
                target.resolveSibling("." + target.getFileName() + "." + Long.toHexString(System.nanoTime()) + ".part");
        channel = FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        partial.toFile().deleteOnExit();
    }

    /** Unbuffered. Closing it is left to this object. */
    public OutputStream stream() {
        return Channels.newOutputStream(channel);
    }

    public void commit() throws IOException {
        channel.force(false);
        channel.close();
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Without a commit, leaves what was there before. */
    @Override
    public void close() throws IOException {
        channel.close();
        Files.deleteIfExists(partial);
    }
}
