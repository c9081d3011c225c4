package haizea.server.engine;

import haizea.core.scheduling.hosts.Maintenance;
import haizea.formats.records.Counter;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.server.store.Snapshot;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Maintenance windows as records in the store. Hosts are named there, since a simulated site may change. */
public final class MaintenanceWindows {
    public static final RecordType<Integer, Window> WINDOWS = RecordType.byId("maintenance", Window.class);
    public static final RecordKey<Counter> LAST_ID = RecordKey.single("last-maintenance", Counter.class);

    /** As stored. */
    public record Window(int id, List<String> hosts, long start, long end, String reason) {}

    private MaintenanceWindows() {}

    public static List<Maintenance> all(Snapshot stored, List<Enactor.Host> hosts) {
        return stored.records().all(WINDOWS).values().stream()
                .map(window -> {
                    Set<String> names = Set.copyOf(window.hosts);
                    BitSet numbers = new BitSet();
                    IntStream.range(0, hosts.size())
                            .filter(host -> names.contains(hosts.get(host).name()))
                            .forEach(numbers::set);
                    return new Maintenance(window.id, numbers, window.start, window.end, window.reason);
                })
                .toList();
    }

    /** By host's name: the earliest start of a window that has not ended. */
    public static Map<String, Long> closings(Snapshot stored, long now) {
        Map<String, Long> starts = new HashMap<>();
        stored.records().all(WINDOWS).values().stream()
                .filter(window -> window.end > now)
                .forEach(window -> window.hosts.forEach(host -> starts.merge(host, window.start, Math::min)));
        return starts;
    }

    public static int nextId(Transaction transaction) {
        return (int) Counter.of(transaction.get(LAST_ID)) + 1;
    }

    public static void keep(Transaction transaction, Maintenance window, List<Enactor.Host> hosts) {
        List<String> names =
                window.hosts().stream().mapToObj(host -> hosts.get(host).name()).toList();
        transaction
                .records()
                .put(LAST_ID, new Counter(window.id()))
                .put(
                        WINDOWS.key(window.id()),
                        new Window(window.id(), names, window.start(), window.end(), window.reason()));
    }
}
