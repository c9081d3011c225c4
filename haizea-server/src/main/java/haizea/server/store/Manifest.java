package haizea.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which files make up the store. Replacing it is the one step that makes a checkpoint count.
 *
 * @param firstRecord the number of the first journal record that the checkpoint does not hold
 * @param lastKnownRecord the journal reaches at least this far, so one that was cut short later is noticed
 * @param checkpoint the leases that were unfinished then; null if there were none
 */
record Manifest(
        long firstRecord,
        long lastKnownRecord,
        int nextId,
        long time,
        @Nullable LeaseTable checkpoint,
        List<LeaseTable> history) {
    static final String NAME = "manifest";
    static final Manifest EMPTY = new Manifest(1, 0, 1, 0, null, List.of());

    private static final String SIGNATURE = "haizea-store ";
    private static final int VERSION = 1;
    private static final String CHECKSUM = "checksum ";

    Manifest reaching(long record) {
        return new Manifest(firstRecord, record, nextId, time, checkpoint, history);
    }

    List<LeaseTable> tables() {
        return Stream.concat(Stream.ofNullable(checkpoint), history.stream()).toList();
    }

    void write(Path folder) throws IOException {
        StringBuilder text = new StringBuilder(SIGNATURE + VERSION + "\n");
        text.append("state " + firstRecord + " " + lastKnownRecord + " " + nextId + " " + time + "\n");
        for (LeaseTable table : tables()) {
            text.append(table.equals(checkpoint) ? "checkpoint " : "history ");
            text.append(table.name() + " " + table.firstId() + " " + table.lastId() + " " + table.checksum() + "\n");
        }
        WholeFile.writePrivate(folder.resolve(NAME), text + lastLine(text.toString()));
    }

    static Manifest read(Path folder) throws IOException {
        Path file = folder.resolve(NAME);
        String text = new String(Files.readAllBytes(file), UTF_8);
        String body = text.substring(0, Math.max(0, text.lastIndexOf(CHECKSUM)));
        if (!text.startsWith(SIGNATURE) || !text.equals(body + lastLine(body))) {
            throw new DamageException(file, "is damaged, or is not ours");
        }
        List<String[]> lines = body.lines().map(line -> line.split(" ", -1)).toList();
        if (Integer.parseInt(lines.get(0)[1]) > VERSION) {
            throw new IOException(
                    "it has format " + lines.get(0)[1] + ", from a later release; this one reads up to " + VERSION);
        }
        LeaseTable checkpoint = null;
        List<LeaseTable> history = new ArrayList<>();
        for (String[] words : lines.subList(2, lines.size())) {
            LeaseTable table = new LeaseTable(
                    words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3]), Long.parseLong(words[4]));
            if (words[0].equals("checkpoint")) {
                checkpoint = table;
            } else {
                history.add(table);
            }
        }
        String[] state = lines.get(1);
        return new Manifest(
                Long.parseLong(state[1]),
                Long.parseLong(state[2]),
                Integer.parseInt(state[3]),
                Long.parseLong(state[4]),
                checkpoint,
                history);
    }

    private static String lastLine(String body) {

        return CHECKSUM + Integer.toHexString(Journal.sum(UTF_8.encode(body))) + "\n";
    }
}
