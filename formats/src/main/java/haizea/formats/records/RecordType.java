package haizea.formats.records;

import java.util.function.Function;

/**
 * A kind of stored record, declared by the class that owns it. A value is an immutable Java record. Its fields are
 * stored by name, so the type's name and theirs must never change. A field may be added at any time: in older records
 * it reads as 0, false, an empty string, list or map, or else null.
 */
public final class RecordType<K extends Comparable<K>, V> {
    private final String name;
    private final Class<V> valueClass;
    private final Function<K, String> format;
    private final Function<String, K> parse;

    private RecordType(String name, Class<V> valueClass, Function<K, String> format, Function<String, K> parse) {
        this.name = name;
        this.valueClass = valueClass;
        this.format = format;
        this.parse = parse;
    }

    public static <V> RecordType<String, V> byName(String name, Class<V> valueClass) {
        return new RecordType<>(name, valueClass, key -> key, key -> key);
    }

    public static <V> RecordType<Integer, V> byId(String name, Class<V> valueClass) {
        return new RecordType<>(name, valueClass, id -> numberKey(id), key -> Integer.valueOf(key.substring(1)));
    }

    public static <V> RecordType<Long, V> byNumber(String name, Class<V> valueClass) {
        return new RecordType<>(name, valueClass, RecordType::numberKey, key -> Long.valueOf(key.substring(1)));
    }

    /** A number that is not negative, after a letter for its length, so that keys sort as their numbers do. */
    public static String numberKey(long number) {
        String digits = Long.toString(number);
        return (char) ('a' + digits.length() - 1) + digits;
    }

    public String name() {
        return name;
    }

    public Class<V> valueClass() {
        return valueClass;
    }

    public RecordKey<V> key(K key) {
        return new RecordKey<>(name, format.apply(key), valueClass);
    }

    /** The inverse of {@link #key}. */
    public K parseKey(String key) {
        return parse.apply(key);
    }
}
