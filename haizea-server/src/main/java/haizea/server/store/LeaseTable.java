package haizea.server.store;

import haizea.core.lease.Lease;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.mapdb.CC;
import org.mapdb.DBException;
import org.mapdb.Serializer;
import org.mapdb.SortedTableMap;
import org.mapdb.volume.RandomAccessFileVol;
import org.mapdb.volume.Volume;

/**
 * A MapDB file of leases by id. It is written whole, synced, and from then on only read, because MapDB does not survive
 * a crash while it writes. It does not notice damage either, so the manifest holds the file's checksum.
 */
record LeaseTable(String name, int firstId, int lastId, long checksum) {
    /** A node of 32 values must fit in a page of 1 MB, so a large lease is stored in parts. */
    private static final int PART_BYTES = 16_384;

    private static final int PART_BITS = 16;

    /** No lease has this id. */
    private static final int NOTES = 0;

    /** The leases and the notes must not both be empty. */
    static LeaseTable write(Path file, SortedMap<Integer, Lease> leases, Map<String, String> notes) throws IOException {
        Files.deleteIfExists(file);
        try (Volume volume = RandomAccessFileVol.FACTORY.makeVolume(file.toString(), false)) {
            SortedTableMap.Sink<Long, byte[]> sink = SortedTableMap.create(
                            volume, Serializer.LONG, Serializer.BYTE_ARRAY)
                    .createFromSink();
            if (!notes.isEmpty()) {
                put(sink, NOTES, LeaseEncoder.encode(0, List.of(), notes));
            }
            for (Lease lease : leases.values()) {
                put(sink, lease.id(), LeaseEncoder.encode(0, List.of(lease), Map.of()));
            }
            sink.create();
        } catch (DBException e) {
            throw new IOException(
                    e.getCause() == null ? e.getMessage() : e.getCause().getMessage(), e);
        }
        StoreFolder.sync(file);
        return new LeaseTable(
                String.valueOf(file.getFileName()),
                leases.isEmpty() ? NOTES : leases.firstKey(),
                leases.isEmpty() ? NOTES : leases.lastKey(),
                checksum(file));
    }

    private static void put(SortedTableMap.Sink<Long, byte[]> sink, int id, byte[] bytes) {
        long key = firstKey(id);
        for (int at = 0; at < bytes.length; at += PART_BYTES) {
            sink.put(key++, Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + PART_BYTES)));
        }
    }

    void verify(Path folder) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file) || checksum(file) != checksum) {
            throw new DamageException(file, Files.exists(file) ? "is damaged" : "is missing");
        }
    }

    /** Reads the leases with ids from one to another, and the notes if that is from 0. */
    void read(Path folder, int from, int to, LeaseDecoder decoder, Consumer<LeaseDecoder.Batch> reader)
            throws IOException {
        if (to < firstId || from > lastId) {
            return;
        }
        try (Volume volume = open(folder)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Map<Long, byte[]> table = SortedTableMap.open(volume, Serializer.LONG, Serializer.BYTE_ARRAY);
            for (Map.Entry<Long, byte[]> part :
                    from == NOTES ? table.entrySet() : parts(table, Math.max(from, firstId), Math.min(to, lastId))) {
                if (bytes.size() > 0 && Long.numberOfTrailingZeros(part.getKey()) >= PART_BITS) {
                    reader.accept(decoder.decode(bytes.toByteArray()));
                    bytes.reset();
                }
                bytes.write(part.getValue());
            }
            if (bytes.size() > 0) {
                reader.accept(decoder.decode(bytes.toByteArray()));
            }
        } catch (DBException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static List<Map.Entry<Long, byte[]>> parts(Map<Long, byte[]> table, int from, int to) {
        List<Map.Entry<Long, byte[]>> parts = new ArrayList<>();
        for (int id = from; id <= to; id++) {
            long key = firstKey(id);
            for (byte[] part = table.get(key);
                    part != null;
                    part = part.length < PART_BYTES ? null : table.get(++key)) {
                parts.add(Map.entry(key, part));
            }
        }
        return parts;
    }

    private Volume open(Path folder) {
        return RandomAccessFileVol.FACTORY.makeVolume(folder.resolve(name).toString(), true, 0, CC.PAGE_SHIFT, 0, true);
    }

    private static long firstKey(int id) {
        return (long) id << PART_BITS;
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
}
