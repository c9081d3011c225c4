package haizea.tools.report;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import haizea.core.accounting.LeaseRow;
import haizea.core.accounting.Step;
import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.formats.data.RunDescription;
import haizea.formats.io.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A run's course for the page: JSON, deflated, in Base64. The schedule is one array of small numbers, which keeps half
 * a million leases light. {@code schedule.js} reads it.
 */
final class Details {
    private static final long ONE_CORE = 100;
    private static final int HUNDREDTHS = 100;

    private final ByteArrayOutputStream packed = new ByteArrayOutputStream();
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    private final JsonGenerator out;
    private final Map<String, Integer> words = new LinkedHashMap<>();
    private final List<Step> steps = new ArrayList<>();
    private @Nullable Nodes vms;
    private @Nullable Nodes hosts;
    private long firstArrival = Long.MAX_VALUE;
    private long lastId;
    private long lastSubmit;

    Details() {
        try {
            out = new JsonFactory()
                    .createGenerator(
                            new DeflaterOutputStream(Base64.getEncoder().wrap(packed), deflater, 1 << 16));
            out.writeStartObject();
            out.writeArrayFieldStart("schedule");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of a server's changing sites, the largest is drawn. */
    void hosts(Nodes site) {
        hosts = hosts == null || site.count() >= hosts.count() ? site : hosts;
    }

    void vms(Nodes sizes) {
        vms = sizes;
    }

    void step(Step step) {
        steps.add(step);
    }

    /** It follows its steps. */
    void lease(LeaseRow lease) {
        firstArrival = Math.min(firstArrival, lease.submit());
        List<DrawnSlot> slots = DrawnSlot.of(steps);
        if (!slots.isEmpty()) {
            numbers(lease.id() - lastId, lease.submit() - lastSubmit, lease.vms());
            numbers(word(lease.type()), word(lease.state()), word(lease.user()), slots.size());
            lastId = lease.id();
            lastSubmit = lease.submit();
            slots.forEach(this::write);
        }
        steps.clear();
        vms = null;
    }

    private void write(DrawnSlot slot) {
        numbers(slot.migrate - lastSubmit, slot.start - slot.migrate, slot.runStart - slot.start);
        numbers(slot.runEnd - slot.runStart, slot.end - slot.runEnd);
        numbers((slot.isSuspended ? 1 : 0) + (slot.isLost ? 2 : 0), slot.places.size());
        int next = 0;
        for (Step place : slot.places) {
            long cpu = vms == null ? ONE_CORE : vms.get(place.firstVm()).amount(Capacity.CPU);
            numbers(place.firstHost() - next, place.hosts(), cpu * place.vmsPerHost());
            next = place.firstHost() + place.hosts();
        }
    }

    private int word(String word) {
        return words.computeIfAbsent(word, unused -> words.size());
    }

    private void numbers(long... values) {
        try {
            for (long value : values) {
                out.writeNumber(value);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String pack(RunDescription run, long end, Series utilization, Series queue) {
        try (out) {
            out.writeEndArray();
            out.writeNumberField("firstArrival", Math.min(firstArrival, end));
            out.writeNumberField("end", end);
            field("words", List.copyOf(words.keySet()));
            field("options", run.options());
            field("hashes", run.inputHashes());
            field("hosts", hostSets());
            series("utilisation", utilization);
            series("queue", queue);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return packed.toString(US_ASCII);
    }

    /** There are none if the run did not record its schedule. */
    private List<List<Long>> hostSets() {
        return hosts == null
                ? List.of()
                : hosts.sets().stream()
                        .map(set -> List.of((long) set.count(), set.each().amount(Capacity.CPU)))
                        .toList();
    }

    private void field(String name, Object value) throws IOException {
        out.writeFieldName(name);
        out.writeRawValue(Json.write(value));
    }

    /** Pairs of changes: of the time, and of the value in hundredths. */
    private void series(String name, Series series) throws IOException {
        out.writeArrayFieldStart(name);
        long time = 0;
        long value = 0;
        for (int i = 0; i < series.times().length; i++) {
            long rounded = Math.round(series.values()[i] * HUNDREDTHS);
            numbers(series.times()[i] - time, rounded - value);
            time = series.times()[i];
            value = rounded;
        }
        out.writeEndArray();
    }
}
