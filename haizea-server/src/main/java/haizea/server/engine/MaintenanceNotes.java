package haizea.server.engine;

import haizea.core.scheduling.hosts.Maintenance;
import haizea.formats.io.Json;
import haizea.server.store.Snapshot;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Maintenance windows as notes in the store. Hosts are named there, since a simulated site may change. */
public final class MaintenanceNotes {
    public static final String PREFIX = "maintenance/";

    private static final String LAST_ID = "last-maintenance";

    /** As stored. */
    public record Note(int id, List<String> hosts, long start, long end, String reason) {}

    private MaintenanceNotes() {}

    public static List<Maintenance> all(Snapshot stored, List<Enactor.Host> hosts) {
        return stored.notes(PREFIX).values().stream()
                .map(text -> Json.read(Note.class, text))
                .sorted(Comparator.comparingInt(Note::id))
                .map(note -> {
                    Set<String> names = Set.copyOf(note.hosts);
                    BitSet numbers = new BitSet();
                    IntStream.range(0, hosts.size())
                            .filter(host -> names.contains(hosts.get(host).name()))
                            .forEach(numbers::set);
                    return new Maintenance(note.id, numbers, note.start, note.end, note.reason);
                })
                .toList();
    }

    /** By host's name: the earliest start of a window that has not ended. */
    public static Map<String, Long> closings(Snapshot stored, long now) {
        Map<String, Long> starts = new HashMap<>();
        stored.notes(PREFIX).values().stream()
                .map(text -> Json.read(Note.class, text))
                .filter(note -> note.end > now)
                .forEach(note -> note.hosts.forEach(host -> starts.merge(host, note.start, Math::min)));
        return starts;
    }

    public static int nextId(Transaction transaction) {
        return transaction.note(LAST_ID).map(Integer::parseInt).orElse(0) + 1;
    }

    public static void keep(Transaction transaction, Maintenance window, List<Enactor.Host> hosts) {
        List<String> names =
                window.hosts().stream().mapToObj(host -> hosts.get(host).name()).toList();
        transaction.keep(LAST_ID, Integer.toString(window.id()));
        transaction.keep(
                PREFIX + window.id(),
                Json.write(new Note(window.id(), names, window.start(), window.end(), window.reason())));
    }

    static boolean isOver(String note, long now) {
        return Json.read(Note.class, note).end <= now;
    }
}
