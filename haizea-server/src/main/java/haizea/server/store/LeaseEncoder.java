package haizea.server.store;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Outcome;
import haizea.core.lease.Progress;
import haizea.core.lease.Slot;
import haizea.core.lease.Timing;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes leases as CBOR, in the order that {@link LeaseDecoder} reads. A placement is only hosts and counts, so it can
 * be read on a site whose resources have changed. A live migration is left out, since a restart gives it up. Changing
 * this layout makes a new version of the store.
 */
final class LeaseEncoder {
    static final CBORFactory CBOR = new CBORFactory();

    private final JsonGenerator out;

    private LeaseEncoder(JsonGenerator out) {
        this.out = out;
    }

    /** A journal record, or with one lease a table's value. */
    static byte[] encode(long time, Collection<Lease> leases, Map<String, String> notes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(192 * leases.size());
        try (JsonGenerator out = CBOR.createGenerator(bytes)) {
            LeaseEncoder encoder = new LeaseEncoder(out);
            encoder.numbers(time, leases.size());
            for (Lease lease : leases) {
                encoder.lease(lease);
            }
            for (Map.Entry<String, String> note : notes.entrySet()) {
                out.writeString(note.getKey());
                out.writeString(note.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private void lease(Lease lease) throws IOException {
        request(lease.request());
        out.writeNumber(lease.arrival());
        out.writeString(lease.stage().name());
        out.writeNumber(lease.plan().size());
        for (Slot slot : lease.plan()) {
            placement(slot.placement());
            numbers(slot.migrationStart(), slot.start(), slot.runStart(), slot.runEnd(), slot.end());
            out.writeString(slot.ending().name());
        }
        Progress progress = lease.progress();
        numbers(progress.ranSeconds(), progress.firstStart(), progress.lastEnd());
        Placement savedOn = progress.savedOn();
        out.writeBoolean(savedOn != null);
        if (savedOn != null) {
            placement(savedOn);
        }
        delivery(lease.delivery());
        out.writeNumber(lease.price().total().doubleValue());
        out.writeNumber(lease.price().surcharge().doubleValue());
        Outcome outcome = lease.outcome();
        out.writeBoolean(outcome != null);
        if (outcome != null) {
            out.writeNumber(outcome.state().number());
            out.writeString(outcome.reason());
            out.writeNumber(outcome.alternative());
        }
        out.writeNumber(lease.history().entries().size());
        for (History.Entry entry : lease.history().entries()) {
            out.writeNumber(entry.time());
            out.writeString(entry.text());
        }
    }

    private void request(LeaseRequest request) throws IOException {
        Timing timing = request.timing();
        out.writeNumber(request.id());
        out.writeString(timing.type().name());
        numbers(
                timing.submit(),
                timing.start(),
                timing.duration(),
                timing.deadline(),
                request.nodes().sets().size());
        for (NodeSet set : request.nodes().sets()) {
            numbers(set.count(), set.each().amounts().size());
            for (Map.Entry<String, Long> amount : set.each().amounts().entrySet()) {
                out.writeString(amount.getKey());
                out.writeNumber(amount.getValue());
            }
        }
        out.writeBoolean(request.preemptible());
        out.writeString(request.user());
        DiskImage image = request.image();
        out.writeBoolean(image != null);
        if (image != null) {
            out.writeString(image.id());
            out.writeNumber(image.megabytes());
        }
        out.writeNumber(request.extras().size());
        for (Map.Entry<String, String> extra : request.extras().entrySet()) {
            out.writeString(extra.getKey());
            out.writeString(extra.getValue());
        }
    }

    private void delivery(@Nullable Delivery delivery) throws IOException {
        out.writeBoolean(delivery != null);
        if (delivery != null) {
            placement(delivery.placement());
            out.writeBinary(delivery.sentVms().toByteArray());
            numbers(delivery.start(), delivery.end());
            out.writeString(delivery.status().name());
        }
    }

    private void placement(Placement placement) throws IOException {
        out.writeNumber(placement.runs().size());
        for (Run run : placement.runs()) {
            numbers(run.firstHost(), run.hosts(), run.vmsPerHost());
        }
    }

    private void numbers(long... values) throws IOException {
        for (long value : values) {
            out.writeNumber(value);
        }
    }
}
