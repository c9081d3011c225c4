package haizea.server.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** A file of filler that holds disk space, and gives it up when the disk is full and a promise must be recorded. */
final class Reserve implements Closeable {
    private static final int STEP_BYTES = 32_768;

    private final FileChannel file;
    private final byte[] filler = new byte[STEP_BYTES];
    private long length;

    Reserve(Path path) throws IOException {
        file = StoreFolder.openForWriting(path);
        length = file.size();
        // Zeros would take no space on a file system that compresses.
        new SplittableRandom(1).nextBytes(filler);
    }

    /** Grows to more than this, or shrinks if it is far more. */
    void keep(long bytes) throws IOException {
        if (length > 2 * bytes + 4 * STEP_BYTES) {
            shrinkTo(bytes + STEP_BYTES);
        }
        try {
            while (length <= bytes) {
                StoreFolder.write(file, length, filler);
                length += STEP_BYTES;
            }
        } catch (IOException e) {
            shrinkTo(length);
            throw e;
        }
    }

    /** Throws unless the disk has so many bytes to spare, besides those to keep. */
    void probe(long kept, long spare) throws IOException {
        long before = Math.max(length, kept);
        try {
            keep(before + spare);
        } finally {
            shrinkTo(Math.min(length, before));
        }
    }

    /** Frees at least so many bytes if it can, and tells whether it freed any. */
    boolean giveUp(long bytes) throws IOException {
        boolean any = length > 0;
        shrinkTo(Math.max(0, length - bytes - STEP_BYTES / 4));
        return any;
    }

    private void shrinkTo(long bytes) throws IOException {
        file.truncate(bytes);
        length = bytes;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
