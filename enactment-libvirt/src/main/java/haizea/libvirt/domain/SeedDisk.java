package haizea.libvirt.domain;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.SortedMap;

/** The disk on which cloud-init finds a {@link Seed}: ISO 9660, labelled cidata. */
final class SeedDisk {
    private static final int SECTOR = 2048;
    private static final int DESCRIPTOR = 16;
    private static final int LITTLE_PATH_TABLE = 18;
    private static final int BIG_PATH_TABLE = 19;
    private static final int ROOT = 20;
    private static final int PATH_TABLE_BYTES = 10;

    /** Readers look ahead, and some refuse a volume that ends too soon. */
    private static final int SPARE_SECTORS = 16;

    private SeedDisk() {}

    static byte[] of(SortedMap<String, String> files) {
        int sectors = ROOT + 1 + SPARE_SECTORS;
        for (String text : files.values()) {
            sectors += sectorsFor(text.getBytes(UTF_8).length);
        }
        ByteBuffer disk = ByteBuffer.allocate(sectors * SECTOR);
        describe(disk, sectors);
        disk.position(ROOT * SECTOR);
        entry(disk, "\0", ROOT, SECTOR, true);
        entry(disk, "\1", ROOT, SECTOR, true);
        int next = ROOT + 1;
        for (Map.Entry<String, String> file : files.entrySet()) {
            byte[] content = file.getValue().getBytes(UTF_8);
            entry(disk, file.getKey() + ".;1", next, content.length, false);
            disk.put(next * SECTOR, content);
            next += sectorsFor(content.length);
        }
        return disk.array();
    }

    /** The offsets are those of ECMA-119's primary volume descriptor. */
    private static void describe(ByteBuffer disk, int sectors) {
        int at = DESCRIPTOR * SECTOR;
        disk.put(at, ("\1CD001\1\0" + " ".repeat(32) + "cidata" + " ".repeat(26)).getBytes(US_ASCII));
        bothWays(disk.position(at + 80), sectors);
        disk.position(at + 120);
        for (int value : new int[] {1, 1, SECTOR}) {
            disk.putShort(Short.reverseBytes((short) value)).putShort((short) value);
        }
        bothWays(disk, PATH_TABLE_BYTES);
        disk.putInt(Integer.reverseBytes(LITTLE_PATH_TABLE))
                .putInt(0)
                .putInt(BIG_PATH_TABLE)
                .putInt(0);
        entry(disk, "\0", ROOT, SECTOR, true);
        disk.put((" ".repeat(623) + ("0".repeat(16) + "\0").repeat(4) + "\1").getBytes(US_ASCII));
        disk.put(at + SECTOR, (byte) 0xff).put(at + SECTOR + 1, "CD001\1".getBytes(US_ASCII));
        disk.position(LITTLE_PATH_TABLE * SECTOR)
                .put((byte) 1)
                .put((byte) 0)
                .putInt(Integer.reverseBytes(ROOT))
                .putShort((short) 0x100);
        disk.position(BIG_PATH_TABLE * SECTOR)
                .put((byte) 1)
                .put((byte) 0)
                .putInt(ROOT)
                .putShort((short) 1);
    }

    private static void entry(ByteBuffer disk, String name, int sector, int bytes, boolean isFolder) {
        int length = (33 + name.length() + 1) / 2 * 2;
        int end = disk.position() + length;
        disk.put((byte) length).put((byte) 0);
        bothWays(disk, sector);
        bothWays(disk, bytes);
        disk.put(new byte[] {70, 1, 1, 0, 0, 0, 0, (byte) (isFolder ? 2 : 0), 0, 0, 1, 0, 0, 1, (byte) name.length()});
        disk.put(name.getBytes(US_ASCII)).position(end);
    }

    private static void bothWays(ByteBuffer disk, int value) {
        disk.putInt(Integer.reverseBytes(value)).putInt(value);
    }

    private static int sectorsFor(int bytes) {
        return (bytes + SECTOR - 1) / SECTOR;
    }
}
