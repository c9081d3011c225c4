package haizea.it.libvirt;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Disk images whose whole system is a boot sector. */
final class Guests {
    private static final int DISK_BYTES = 1 << 20;

    /** Sets the segments and the stack, then adds one to a byte of its own sector and writes that back to the disk. */
    private static final String COUNT_BOOT =
            "31c0 8ed8 8ec0 8ed0 bc007c fb" + "fe06f07d b80103 bb007c b90100 30f6 cd13";

    /** At each timer tick, a line on the serial port: the boots as a digit, then the ticks in hex written A to P. */
    private static final String COUNT_TICKS =
            "31db baf803" + "f4 43 a0f07d 0430 ee b90400" + "c1c304 88d8 240f 0441 ee e2f4" + "b00a ee ebe4";

    /** Waits 18 ticks, and asks the chipset to cut the power. */
    private static final String POWER_OFF = "b91200 f4 e2fd" + "ba0406 b80020 ef f4";

    private Guests() {}

    static void writeTo(Path folder) throws IOException {
        write(folder.resolve("counter.img"), COUNT_BOOT + COUNT_TICKS);
        write(folder.resolve("brief.img"), COUNT_BOOT + POWER_OFF);
    }

    private static void write(Path file, String code) throws IOException {
        ByteBuffer disk = ByteBuffer.allocate(DISK_BYTES).put(HexFormat.of().parseHex(code.replace(" ", "")));
        Files.write(file, disk.putShort(510, (short) 0x55aa).array());
    }

    /** What a counting guest has said, as {@code boot:first-last} for each unbroken stretch. */
    static List<String> stretches(Path serial) throws IOException {
        List<String> stretches = new ArrayList<>();
        int previous = -1;
        for (String line : Files.exists(serial) ? Files.readAllLines(serial, US_ASCII) : List.<String>of()) {
            if (line.matches("\\d[A-P]{4}")) {
                int ticks = line.substring(1).chars().reduce(0, (sum, letter) -> 16 * sum + letter - 'A');
                if (ticks != previous + 1 || stretches.isEmpty()) {
                    stretches.add(line.charAt(0) + ":" + ticks + "-");
                }
                stretches.set(
                        stretches.size() - 1,
                        stretches.get(stretches.size() - 1).replaceAll("-\\d*$", "-" + ticks));
                previous = ticks;
            }
        }
        return stretches;
    }
}
