package haizea.server.store.disk;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.server.store.LeaseQuery;
import haizea.server.store.encoding.Decoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds finished leases in the history tables. It decodes only those that it returns. */
record HistoryReader(Path folder, List<HistoryTable> tables, Site site) {
    Optional<Lease> find(int id) throws IOException {
        for (HistoryTable table : tables) {
            if (table.firstId() <= id && id <= table.lastId()) {
                List<Lease> found = table.read(folder, List.of(id), new Decoder(site));
                if (!found.isEmpty()) {
                    return Optional.of(found.get(0));
                }
            }
        }
        return Optional.empty();
    }

    List<Lease> select(LeaseQuery query) throws IOException {
        Map<HistoryTable, List<Integer>> idsByTable = new HashMap<>();
        locate(query)
                .forEach((id, table) -> idsByTable
                        .computeIfAbsent(table, any -> new ArrayList<>())
                        .add(id));
        Decoder decoder = new Decoder(site);
        List<Lease> leases = new ArrayList<>();
        for (Map.Entry<HistoryTable, List<Integer>> table : idsByTable.entrySet()) {
            leases.addAll(table.getKey().read(folder, table.getValue(), decoder));
        }
        leases.sort(Comparator.comparing(Lease::id, query.order()));
        return leases;
    }

    /** The tables' ranges of ids overlap, since leases do not finish in the order in which they came. */
    private SortedMap<Integer, HistoryTable> locate(LeaseQuery query) throws IOException {
        Function<HistoryTable, Integer> nearestId = table -> query.newestFirst() ? table.lastId() : table.firstId();
        NavigableMap<Integer, HistoryTable> found = new TreeMap<>(query.order());
        for (HistoryTable table : tables.stream()
                .filter(table -> table.mayHold(query))
                .sorted(Comparator.comparing(nearestId, query.order()))
                .toList()) {
            if (found.headMap(nearestId.apply(table)).size() >= query.limit()) {
                break;
            }
            table.idsOf(folder, query).forEach(id -> found.put(id, table));
            while (found.size() > query.limit()) {
                found.pollLastEntry();
            }
        }
        return found;
    }
}
