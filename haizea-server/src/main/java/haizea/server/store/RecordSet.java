package haizea.server.store;

import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.formats.records.Records;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.pcollections.TreePMap;

/** All that a server remembers beside its leases. Immutable. */
public final class RecordSet implements Records {
    public static final RecordSet EMPTY = new RecordSet(TreePMap.empty());

    private final TreePMap<String, TreePMap<String, StoredRecord>> byType;

    private RecordSet(TreePMap<String, TreePMap<String, StoredRecord>> byType) {
        this.byType = byType;
    }

    @Override
    public <V> Optional<V> get(RecordKey<V> key) {
        return Optional.ofNullable(ofType(key.type()).get(key.key())).map(record -> record.value(key.valueClass()));
    }

    @Override
    public <K extends Comparable<K>, V> SortedMap<K, V> all(RecordType<K, V> type) {
        SortedMap<K, V> all = new TreeMap<>();
        ofType(type.name()).forEach((key, record) -> all.put(type.parseKey(key), record.value(type.valueClass())));
        return all;
    }

    /** The first few, in order. */
    public <K extends Comparable<K>> List<K> firstKeys(RecordType<K, ?> type, int limit) {
        return ofType(type.name()).keySet().stream()
                .limit(limit)
                .map(type::parseKey)
                .toList();
    }

    /** The first few whose keys come after this one, in order. */
    public <K extends Comparable<K>, V> List<V> after(RecordType<K, V> type, K key, int limit) {
        return ofType(type.name()).tailMap(type.key(key).key(), false).values().stream()
                .limit(limit)
                .map(record -> record.value(type.valueClass()))
                .toList();
    }

    public int count(RecordType<?, ?> type) {
        return ofType(type.name()).size();
    }

    public int size() {
        return byType.values().stream().mapToInt(Map::size).sum();
    }

    /** In order of type and key. */
    public List<StoredRecord> toList() {
        return byType.values().stream()
                .flatMap(records -> records.values().stream())
                .toList();
    }

    public RecordSet with(List<StoredRecord> changes) {
        TreePMap<String, TreePMap<String, StoredRecord>> next = byType;
        for (StoredRecord change : changes) {
            TreePMap<String, StoredRecord> records = next.getOrDefault(change.type(), TreePMap.empty());
            next = next.plus(
                    change.type(),
                    change.isRemoval() ? records.minus(change.key()) : records.plus(change.key(), change));
        }
        return new RecordSet(next);
    }

    private TreePMap<String, StoredRecord> ofType(String type) {
        return byType.getOrDefault(type, TreePMap.empty());
    }
}
