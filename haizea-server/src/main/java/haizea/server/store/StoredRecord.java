package haizea.server.store;

import haizea.formats.records.RecordChanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record as the store has it, or its removal. The value stays in bytes until its owner asks for it, so the store
 * needs no list of types, and keeps those that it has never heard of.
 */
public final class StoredRecord {
    private final String type;
    private final String key;
    private final byte[] bytes;
    private volatile @Nullable Object value;

    /** No bytes stand for a removal. */
    public StoredRecord(String type, String key, byte[] bytes) {
        this.type = type;
        this.key = key;
        this.bytes = bytes;
    }

    public static List<StoredRecord> of(RecordChanges changes) {
        List<StoredRecord> records = new ArrayList<>();
        changes.forEach((key, value) -> records.add(
                new StoredRecord(key.type(), key.key(), value.map(Cbor::write).orElse(new byte[0]))));
        return records;
    }

    public String type() {
        return type;
    }

    public String key() {
        return key;
    }

    /** Must not be changed. */
    public byte[] bytes() {
        return bytes;
    }

    public boolean isRemoval() {
        return bytes.length == 0;
    }

    <V> V value(Class<V> valueClass) {
        if (valueClass.isInstance(value)) {
            return valueClass.cast(value);
        }
        try {
            V read = Cbor.read(valueClass, bytes);
            value = read;
            return read;
        } catch (IOException e) {
            throw new StoreException("the store's record " + this + " cannot be read", e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoredRecord record
                && type.equals(record.type)
                && key.equals(record.key)
                && Arrays.equals(bytes, record.bytes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, key);
    }

    @Override
    public String toString() {
        return key.isEmpty() ? type : type + "/" + key;
    }
}
