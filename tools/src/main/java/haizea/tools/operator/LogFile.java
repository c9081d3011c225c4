package haizea.tools.operator;

import static java.util.Objects.requireNonNull;

import haizea.formats.text.EnvironmentException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The daemon's log, which can be opened again by its name after it was rotated. */
final class LogFile extends OutputStream {
    private final Path path;
    private OutputStream file;

    LogFile(Path path) {
        this.path = path;
        file = open(path);
    }

    /** If that fails, lines still go to the old file. */
    synchronized void reopen() {
        OutputStream old = file;
        file = open(path);
        try {
            old.close();
        } catch (IOException e) {
            throw EnvironmentException.cannot("close the old log", path, e);
        }
    }

    @Override
    public synchronized void write(int oneByte) throws IOException {
        file.write(oneByte);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        file.write(bytes, offset, length);
    }

    private static OutputStream open(Path path) {
        try {
            Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
            return Files.newOutputStream(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw EnvironmentException.cannot("write the log", path, e);
        }
    }
}
