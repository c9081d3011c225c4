package haizea.server.store.disk;

import static java.util.Objects.requireNonNull;

import haizea.formats.io.WholeFile;
import haizea.server.store.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A file of numbered, checksummed records, each synced before it counts.
 *
 * <pre>
 * length (4)  number (8)  CRC32C of the payload (4)  CRC32C of these 16 bytes (4)  payload
 * </pre>
 *
 * Once a record is synced, an empty one with the same number follows it as a seal. Bad bytes before a seal were
 * therefore once good, which tells damage from a write that a crash cut off.
 */
final class Journal implements Closeable {
    private static final int HEADER = 20;
    private static final int NUMBER_AT = 4;
    private static final int PAYLOAD_SUM_AT = 12;
    private static final int HEADER_SUM_AT = 16;

    /** Takes each record. */
    interface Replay {
        void accept(long number, byte[] payload) throws IOException;
    }

    /** How far a file is good. */
    record End(long nextNumber, long length, boolean sealed) {}

    private final FileChannel file;
    private long nextNumber;
    private long length;

    /** Opens a file, or creates it, for appending at its good end. A torn tail is dropped. */
    Journal(Path path, End end) throws IOException {
        file = StoreFolder.openForWriting(path);
        nextNumber = end.nextNumber;
        length = end.length;
        try {
            dropTail();
            WholeFile.syncFolder(requireNonNull(path.toAbsolutePath().getParent()));
        } catch (IOException e) {
            file.close();
            throw e;
        }
        if (!end.sealed) {
            seal();
        }
    }

    long nextNumber() {
        return nextNumber;
    }

    long length() {
        return length;
    }

    void append(byte[] payload) throws IOException {
        try {
            StoreFolder.write(file, length, frame(nextNumber, payload));
            file.force(false);
        } catch (IOException e) {
            try {
                dropTail();
            } catch (IOException worse) {
                throw new StoreException("a failed write to the store's journal could not be taken back", worse);
            }
            throw e;
        }
        length += HEADER + payload.length;
        nextNumber++;
        seal();
    }

    /** Returns whether it worked. The record is safe without it, and the next one is written over a failed seal. */
    private boolean seal() {
        try {
            StoreFolder.write(file, length, frame(nextNumber - 1, new byte[0]));
            length += HEADER;
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private void dropTail() throws IOException {
        file.truncate(length);
        file.force(true);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** Reads a file whose first record should have this number. It changes nothing. */
    static End read(Path path, long firstNumber, Replay replay) throws IOException {
        byte[] content = Files.readAllBytes(path);
        ByteBuffer bytes = ByteBuffer.wrap(content);
        End end = new End(firstNumber, 0, true);
        for (int at = 0; isWhole(bytes, at); at = (int) end.length) {
            int size = bytes.getInt(at);
            long number = bytes.getLong(at + NUMBER_AT);
            if (number != (size == 0 ? end.nextNumber - 1 : end.nextNumber)) {
                throw new DamageException(path, "has record " + number + " out of order, at byte " + at);
            }
            if (size > 0) {
                replay.accept(number, Arrays.copyOfRange(content, at + HEADER, at + HEADER + size));
            }
            end = new End(number + 1, (long) at + HEADER + size, size == 0);
        }
        for (int at = (int) end.length; at + HEADER <= bytes.limit(); at++) {
            long number = bytes.getLong(at + NUMBER_AT);
            if (number >= end.nextNumber && (bytes.getInt(at) == 0 || number > end.nextNumber) && isWhole(bytes, at)) {
                throw new DamageException(path, "is damaged at byte " + end.length);
            }
        }
        return end;
    }

    private static boolean isWhole(ByteBuffer bytes, int at) {
        if (at + HEADER > bytes.limit() || bytes.getInt(at + HEADER_SUM_AT) != sum(bytes.slice(at, HEADER_SUM_AT))) {
            return false;
        }
        int size = bytes.getInt(at);
        return size >= 0
                && size <= bytes.limit() - at - HEADER
                && bytes.getInt(at + PAYLOAD_SUM_AT) == sum(bytes.slice(at + HEADER, size));
    }

    private static byte[] frame(long number, byte[] payload) {
        ByteBuffer frame = ByteBuffer.allocate(HEADER + payload.length);
        frame.putInt(payload.length).putLong(number).putInt(sum(ByteBuffer.wrap(payload)));
        return frame.putInt(sum(frame.slice(0, HEADER_SUM_AT))).put(payload).array();
    }

    static int sum(ByteBuffer bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes);
        return (int) sum.getValue();
    }
}
