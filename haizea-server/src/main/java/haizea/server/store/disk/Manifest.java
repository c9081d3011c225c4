package haizea.server.store.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.WholeFile;
import haizea.server.store.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which files make up the store. Replacing it is the one step that makes a checkpoint, or a migration, count.
 *
 * @param firstRecord the number of the first journal record that the checkpoint does not hold
 * @param lastKnownRecord the journal reaches at least this far, so one that was cut short later is noticed
 * @param checkpoint null until the first one
 */
record Manifest(
        Format format,
        long firstRecord,
        long lastKnownRecord,
        int nextId,
        long time,
        long epoch,
        @Nullable CheckpointTable checkpoint,
        List<HistoryTable> history) {
    static final String NAME = "manifest";
    static final Manifest EMPTY = new Manifest(Format.CURRENT, 1, 0, 1, 0, 0, null, List.of());

    private static final String SIGNATURE = "haizea-store ";
    private static final String CHECKSUM = "checksum ";

    /** Writes the tables for a snapshot, and returns the manifest that would make them count. */
    static Manifest writeTables(StoreFolder folder, Snapshot snapshot, List<HistoryTable> earlier) throws IOException {
        long firstRecord = snapshot.sequence() + 1;
        List<HistoryTable> history = new ArrayList<>(earlier);
        if (!snapshot.finished().byId().isEmpty()) {
            history.add(HistoryTable.write(folder.table("history", firstRecord), snapshot.finished()));
        }
        CheckpointTable checkpoint = CheckpointTable.write(folder.table("checkpoint", firstRecord), snapshot);
        WholeFile.syncFolder(folder.path);
        return new Manifest(
                Format.CURRENT,
                firstRecord,
                snapshot.sequence(),
                snapshot.nextId(),
                snapshot.time(),
                snapshot.epoch(),
                checkpoint,
                history);
    }

    Manifest reaching(long record) {
        return new Manifest(format, firstRecord, record, nextId, time, epoch, checkpoint, history);
    }

    /** The checksums of its tables, by name. */
    Map<String, Long> tables() {
        Map<String, Long> tables = new LinkedHashMap<>();
        if (checkpoint != null) {
            tables.put(checkpoint.name(), checkpoint.checksum());
        }
        history.forEach(table -> tables.put(table.name(), table.checksum()));
        return tables;
    }

    void write(Path folder) throws IOException {
        StringBuilder text = new StringBuilder(SIGNATURE + format.number + "\n");
        text.append(line("state", firstRecord, lastKnownRecord, nextId, time, epoch));
        if (checkpoint != null) {
            text.append(line("checkpoint", checkpoint.name(), checkpoint.checksum()));
        }
        for (HistoryTable table : history) {
            text.append(line(
                    "history",
                    table.name(),
                    table.firstId(),
                    table.lastId(),
                    table.checksum(),
                    table.firstTime(),
                    table.lastTime()));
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
        Format format = Format.numbered(Integer.parseInt(lines.get(0)[1]));
        CheckpointTable checkpoint = null;
        List<HistoryTable> history = new ArrayList<>();
        for (String[] words : lines.subList(2, lines.size())) {
            if (words[0].equals("checkpoint")) {
                checkpoint = new CheckpointTable(words[1], number(words, format == Format.FIRST ? 4 : 2));
            } else {
                history.add(new HistoryTable(
                        words[1],
                        number(words, 4),
                        (int) number(words, 2),
                        (int) number(words, 3),
                        number(words, 5),
                        number(words, 6)));
            }
        }
        String[] state = lines.get(1);
        return new Manifest(
                format,
                number(state, 1),
                number(state, 2),
                (int) number(state, 3),
                number(state, 4),
                number(state, 5),
                checkpoint,
                history);
    }

    /** Format 1 has shorter lines. */
    private static long number(String[] words, int at) {
        return at < words.length ? Long.parseLong(words[at]) : 0;
    }

    private static String line(Object... words) {
        return Stream.of(words).map(String::valueOf).collect(Collectors.joining(" ", "", "\n"));
    }

    private static String lastLine(String body) {
        return CHECKSUM + Integer.toHexString(Journal.sum(UTF_8.encode(body))) + "\n";
    }
}
