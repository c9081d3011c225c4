package haizea.server.store.disk;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.mapdb.CC;
import org.mapdb.DBException;
import org.mapdb.Serializer;
import org.mapdb.SortedTableMap;
import org.mapdb.volume.RandomAccessFileVol;
import org.mapdb.volume.Volume;

/**
 * A MapDB file of byte strings by number. It is written whole, synced, and from then on only read, because MapDB does
 * not survive a crash while it writes. It does not notice damage either, so the manifest holds the file's checksum.
 */
final class TableFile {
    /** A node of values must fit in a page of 1 MB, so a large value is stored in parts. */
    private static final int PART_BYTES = 16_384;

    private static final int PART_BITS = 16;

    /** Numbers have no more bits than this. */
    static final int NUMBER_BITS = Long.SIZE - 1 - PART_BITS;

    /** MapDB reads a whole node to get one value. */
    private static final int VALUES_IN_A_NODE = 8;

    /** Takes values in rising order of number. */
    interface Sink {
        void put(long number, byte[] value);
    }

    private final Map<Long, byte[]> parts;

    private TableFile(Map<Long, byte[]> parts) {
        this.parts = parts;
    }

    /** There must be at least one value. Returns the file's checksum. */
    static long write(Path file, Consumer<Sink> values) throws IOException {
        Files.deleteIfExists(file);
        try (Volume volume = RandomAccessFileVol.FACTORY.makeVolume(file.toString(), false)) {
            SortedTableMap.Sink<Long, byte[]> sink = SortedTableMap.create(
                            volume, Serializer.LONG, Serializer.BYTE_ARRAY)
                    .nodeSize(VALUES_IN_A_NODE)
                    .createFromSink();
            values.accept((number, value) -> {
                long key = number << PART_BITS;
                for (int at = 0; at < value.length; at += PART_BYTES) {
                    sink.put(key++, Arrays.copyOfRange(value, at, Math.min(value.length, at + PART_BYTES)));
                }
            });
            sink.create();
        } catch (DBException e) {
            throw failure(e);
        }
        StoreFolder.sync(file);
        return checksum(file);
    }

    /** The file is open only while the reader runs. */
    static <T> T read(Path file, IOFunction<TableFile, T> reader) throws IOException {
        try (Volume volume = RandomAccessFileVol.FACTORY.makeVolume(file.toString(), true, 0, CC.PAGE_SHIFT, 0, true)) {
            return reader.apply(new TableFile(SortedTableMap.open(volume, Serializer.LONG, Serializer.BYTE_ARRAY)));
        } catch (DBException e) {
            throw failure(e);
        }
    }

    /** Reads every value, in order. */
    static void forEach(Path file, IOConsumer<byte[]> reader) throws IOException {
        read(file, table -> {
            ByteArrayOutputStream value = new ByteArrayOutputStream();
            for (Map.Entry<Long, byte[]> part : table.parts.entrySet()) {
                if (value.size() > 0 && Long.numberOfTrailingZeros(part.getKey()) >= PART_BITS) {
                    reader.accept(value.toByteArray());
                    value.reset();
                }
                value.write(part.getValue());
            }
            reader.accept(value.toByteArray());
            return true;
        });
    }

    Optional<byte[]> get(long number) {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        long key = number << PART_BITS;
        for (byte[] part = parts.get(key); part != null; part = part.length < PART_BYTES ? null : parts.get(++key)) {
            value.writeBytes(part);
        }
        return value.size() == 0 ? Optional.empty() : Optional.of(value.toByteArray());
    }

    static void verify(Path file, long checksum) throws IOException {
        if (!Files.exists(file) || checksum(file) != checksum) {
            throw new DamageException(file, Files.exists(file) ? "is damaged" : "is missing");
        }
    }

    private static long checksum(Path file) throws IOException {
        CRC32C sum = new CRC32C();
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer buffer = ByteBuffer.allocate(1 << 18);
            while (channel.read(buffer.clear()) >= 0) {
                sum.update(buffer.flip());
            }
        }
        return sum.getValue();
    }

    private static IOException failure(DBException e) {
        return new IOException(
                e.getCause() == null ? e.getMessage() : e.getCause().getMessage(), e);
    }
}
