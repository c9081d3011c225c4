package haizea.tools.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * The daemon's process id. The daemon keeps the file locked, so a stale one can never get another process
 * signalled.
 */
final class PidFile implements Closeable {
    private static final int LONGEST = 24;

    private final Path path;
    private final FileChannel channel;

    private PidFile(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    /** Claims the file for this process. */
    static PidFile claim(Path path) throws IOException {
        Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
        FileChannel channel =
                FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try {
            String content = content(path, channel);
            if (channel.tryLock() == null) {
                throw new IOException("a server is already running, as process " + content);
            }
            channel.truncate(0).write(ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes(UTF_8)), 0);
            return new PidFile(path, channel);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** The process that holds the file, if one does. */
    static Optional<ProcessHandle> holder(Path path) throws IOException {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        try (FileChannel channel = FileChannel.open(path)) {
            String content = content(path, channel);
            boolean held = channel.tryLock(0, Long.MAX_VALUE, true) == null;
            return held && !content.isEmpty() ? ProcessHandle.of(Long.parseLong(content)) : Optional.empty();
        }
    }

    private static String content(Path path, FileChannel channel) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST);
        channel.read(bytes, 0);
        String content = UTF_8.decode(bytes.flip()).toString().strip();
        if (!content.matches("\\d{0,10}")) {
            throw new IOException(path.getFileName() + " holds something other than a process id, so it is not ours");
        }
        return content;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(path);
        }
    }
}
