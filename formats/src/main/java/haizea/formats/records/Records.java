package haizea.formats.records;

import java.util.Optional;
import java.util.SortedMap;

/** The stored records as of one moment. */
public interface Records {
    <V> Optional<V> get(RecordKey<V> key);

    /** A copy, so it costs as much as there are. */
    <K extends Comparable<K>, V> SortedMap<K, V> all(RecordType<K, V> type);
}
