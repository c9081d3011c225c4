package haizea.formats.records;

/** Names one stored record. See {@link RecordType} for what a value may be. */
public record RecordKey<V>(String type, String key, Class<V> valueClass) {
    /** For a type of which there is only one record. */
    public static <V> RecordKey<V> single(String type, Class<V> valueClass) {
        return new RecordKey<>(type, "", valueClass);
    }
}
