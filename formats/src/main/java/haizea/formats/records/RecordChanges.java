package haizea.formats.records;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Records to store or remove in one write. The last change of a key counts. Not thread-safe. */
public final class RecordChanges {
    /** An empty value stands for a removal. */
    private final Map<RecordKey<?>, Optional<Object>> changes = new LinkedHashMap<>();

    public <V> RecordChanges put(RecordKey<V> key, V value) {
        changes.put(key, Optional.of(value));
        return this;
    }

    public RecordChanges remove(RecordKey<?> key) {
        changes.put(key, Optional.empty());
        return this;
    }

    public RecordChanges addAll(RecordChanges later) {
        changes.putAll(later.changes);
        return this;
    }

    /** The record as it will be once these changes are stored. */
    public <V> Optional<V> get(RecordKey<V> key, Records stored) {
        Optional<Object> changed = changes.get(key);
        return changed == null ? stored.get(key) : changed.map(key.valueClass()::cast);
    }

    public int size() {
        return changes.size();
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    /** A removal has no value. */
    public void forEach(BiConsumer<RecordKey<?>, Optional<Object>> action) {
        changes.forEach(action);
    }
}
