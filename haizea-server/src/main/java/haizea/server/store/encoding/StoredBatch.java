package haizea.server.store.encoding;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** A batch in format 2, tagged as {@link StoredLease} is. Its sequence number is kept by whatever holds it. */
record StoredBatch(
        @JsonProperty("1") long epoch,
        @JsonProperty("2") long time,
        @JsonProperty("3") List<StoredLease> leases,
        @JsonProperty("4") List<Change> records) {
    /** The value is the record's own CBOR, or no bytes for a removal. */
    @SuppressWarnings("ArrayRecordComponent") // It only passes between the encoder and the library.
    record Change(
            @JsonProperty("1") String type,
            @JsonProperty("2") String key,
            @JsonProperty("3") byte[] value) {}
}
