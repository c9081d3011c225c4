package haizea.formats.trace;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Site;
import haizea.formats.request.When;
import haizea.formats.text.Times;
import haizea.formats.xml.LeaseXml;
import haizea.formats.xml.WorkloadXml;
import haizea.formats.xml.XmlBinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads Haizea's Lease Workload Format, one request at a time. */
final class LwfReader {
    private final Consumer<TraceEntry> leases;
    private final Map<Object, Object> distinct = new HashMap<>();
    private int[] givenIds = new int[64];
    private int given;
    private int count;

    /** From the first lease without an id on, all wait until it is known which ids the file gives. */
    private final List<TraceEntry> held = new ArrayList<>();

    private final BitSet unnumbered = new BitSet();

    private LwfReader(Consumer<TraceEntry> leases) {
        this.leases = leases;
    }

    /** Hands the leases over in the file's order, and returns the site if it has one. */
    static @Nullable Site scan(Path file, Consumer<String> warnings, Consumer<TraceEntry> leases) {
        LwfReader reader = new LwfReader(leases);
        WorkloadXml workload = new XmlBinder(file.toString(), warnings)
                .streaming(WorkloadXml.RequestXml.class, reader::add)
                .read(file, WorkloadXml.class);
        reader.release();
        return workload.toSite();
    }

    private void add(WorkloadXml.RequestXml xml) {
        LeaseXml lease = xml.lease();
        OptionalInt id = lease.id();
        count++;
        LeaseRequest request =
                lease.toSpec(time -> When.at(Times.span(time))).toRequest(id.orElse(count), xml.arrival());
        DiskImage image = request.image();
        TraceEntry entry = new TraceEntry(
                new LeaseRequest(
                        request.id(),
                        request.timing(),
                        shared(request.nodes()),
                        request.preemptible(),
                        shared(request.user()),
                        image == null ? null : shared(image),
                        request.extras()),
                xml.realSeconds(),
                lease.place().line());
        if (id.isPresent()) {
            givenIds = given < givenIds.length ? givenIds : Arrays.copyOf(givenIds, 2 * given);
            givenIds[given++] = id.getAsInt();
        } else {
            unnumbered.set(held.size());
        }
        if (unnumbered.isEmpty()) {
            leases.accept(entry);
        } else {
            held.add(entry);
        }
    }

    /** A long trace has few different sizes, users and images, and one object of each saves memory and time. */
    @SuppressWarnings("unchecked") // Equal values are of one class.
    private <T> T shared(T value) {
        return (T) requireNonNullElse(distinct.putIfAbsent(value, value), value);
    }

    /** A lease without an id has its position in the file, or the next free number if another lease claims that. */
    private void release() {
        Arrays.sort(givenIds, 0, given);
        int spare = count;
        for (int i = 0; i < held.size(); i++) {
            TraceEntry entry = held.get(i);
            if (unnumbered.get(i) && isGiven(entry.request().id())) {
                do {
                    spare++;
                } while (isGiven(spare));
                entry = entry.withId(spare);
            }
            leases.accept(entry);
        }
    }

    private boolean isGiven(int id) {
        return Arrays.binarySearch(givenIds, 0, given, id) >= 0;
    }
}
