package haizea.server.store.disk;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Price;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.reason.ReasonCode;
import haizea.server.store.Batch;
import haizea.server.store.StoredRecord;
import haizea.server.store.encoding.Decoder;
import haizea.server.store.encoding.StoredLease;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOFunction;

/** Reads a batch of format 1, whose fields follow each other in a fixed order without tags. Not thread-safe. */
final class Format1Decoder {
    private static final CBORFactory CBOR = new CBORFactory();

    private final Decoder decoder;

    Format1Decoder(Decoder decoder) {
        this.decoder = decoder;
    }

    Batch batch(long sequence, byte[] bytes) throws IOException {
        try (JsonParser in = CBOR.createParser(bytes)) {
            long time = whole(in);
            List<Lease> leases = list(in, this::lease);
            List<StoredRecord> records = new ArrayList<>();
            for (String key = in.nextTextValue(); key != null; key = in.nextTextValue()) {
                records.add(Format1Notes.record(key, in.nextTextValue()));
            }
            return new Batch(0, sequence, time, leases, records);
        }
    }

    private Lease lease(JsonParser in) throws IOException {
        Lease lease = decoder.lease(new StoredLease(
                integer(in),
                LeaseType.valueOf(in.nextTextValue()),
                whole(in),
                whole(in),
                whole(in),
                whole(in),
                list(in, set -> new StoredLease.VmSet(integer(in), map(in, Format1Decoder::whole))),
                truth(in),
                in.nextTextValue(),
                truth(in) ? new StoredLease.Image(in.nextTextValue(), whole(in)) : null,
                map(in, JsonParser::nextTextValue),
                null,
                whole(in),
                null,
                Stage.valueOf(in.nextTextValue()),
                list(in, Format1Decoder::stay),
                whole(in),
                whole(in),
                whole(in),
                truth(in) ? placement(in) : null,
                truth(in) ? transfer(in) : null,
                new StoredLease.Charge(BigDecimal.ZERO, decimal(in), decimal(in)),
                truth(in) ? end(in) : null,
                list(in, line -> new StoredLease.Line(whole(in), in.nextTextValue()))));
        // Format 1 has no rate.
        return lease.with(Price.ofTotal(
                lease.request(), lease.price().total(), lease.price().surcharge()));
    }

    private static StoredLease.Stay stay(JsonParser in) throws IOException {
        int[] placement = placement(in);
        long migrationStart = whole(in);
        long start = whole(in);
        long runStart = whole(in);
        long runEnd = whole(in);
        return new StoredLease.Stay(
                placement,
                start,
                start - migrationStart,
                runStart - start,
                runEnd - runStart,
                whole(in) - runEnd,
                Slot.Ending.valueOf(in.nextTextValue()));
    }

    private static StoredLease.Transfer transfer(JsonParser in) throws IOException {
        int[] placement = placement(in);
        in.nextToken();
        return new StoredLease.Transfer(
                placement, in.getBinaryValue(), whole(in), whole(in), Delivery.Status.valueOf(in.nextTextValue()));
    }

    private static StoredLease.End end(JsonParser in) throws IOException {
        int state = integer(in);
        String reason = in.nextTextValue();
        return new StoredLease.End(
                state, (reason.isEmpty() ? ReasonCode.NONE : ReasonCode.UNKNOWN).id(), reason, whole(in));
    }

    private static int[] placement(JsonParser in) throws IOException {
        int[] runs = new int[3 * integer(in)];
        for (int at = 0; at < runs.length; at++) {
            runs[at] = integer(in);
        }
        return runs;
    }

    private static <T> List<T> list(JsonParser in, IOFunction<JsonParser, T> element) throws IOException {
        List<T> list = new ArrayList<>();
        for (int left = integer(in); left > 0; left--) {
            list.add(element.apply(in));
        }
        return list;
    }

    private static <T> Map<String, T> map(JsonParser in, IOFunction<JsonParser, T> value) throws IOException {
        Map<String, T> map = new LinkedHashMap<>();
        for (int left = integer(in); left > 0; left--) {
            map.put(in.nextTextValue(), value.apply(in));
        }
        return map;
    }

    private static BigDecimal decimal(JsonParser in) throws IOException {
        in.nextToken();
        return BigDecimal.valueOf(in.getDoubleValue());
    }

    private static boolean truth(JsonParser in) throws IOException {
        in.nextToken();
        return in.getBooleanValue();
    }

    private static int integer(JsonParser in) throws IOException {
        in.nextToken();
        return in.getIntValue();
    }

    private static long whole(JsonParser in) throws IOException {
        in.nextToken();
        return in.getLongValue();
    }
}
