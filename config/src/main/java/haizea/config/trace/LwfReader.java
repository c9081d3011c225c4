package haizea.config.trace;

import static java.util.Objects.requireNonNullElse;

import haizea.config.Times;
import haizea.config.xml.LeaseXml;
import haizea.config.xml.WorkloadXml;
import haizea.config.xml.XmlBinder;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/** Reads Haizea's Lease Workload Format, one request at a time. */
final class LwfReader {
    private final List<TraceEntry> entries = new ArrayList<>();
    private final BitSet unnumbered = new BitSet();
    private final Map<Nodes, Nodes> distinctNodes = new HashMap<>();

    private LwfReader() {}

    static Trace read(Path file, Consumer<String> warnings) {
        LwfReader reader = new LwfReader();
        WorkloadXml workload = new XmlBinder(file.toString(), warnings)
                .streaming(WorkloadXml.RequestXml.class, reader::add)
                .read(file, WorkloadXml.class);
        reader.avoidGivenIds();
        return new Trace(file, reader.entries, workload.toSite(), List.of());
    }

    private void add(WorkloadXml.RequestXml xml) {
        LeaseXml lease = xml.lease();
        OptionalInt id = lease.id();
        unnumbered.set(entries.size(), id.isEmpty());
        LeaseRequest request = lease.toRequest(id.orElse(entries.size() + 1), xml.arrival(), Times::span);

        Nodes shared = requireNonNullElse(distinctNodes.putIfAbsent(request.nodes(), request.nodes()), request.nodes());
        entries.add(new TraceEntry(
                request.with(request.timing(), shared),
                xml.realSeconds(),
                lease.place().line()));
    }

    /** A lease without an id has its position in the file, or the next free number if another lease claims that. */
    private void avoidGivenIds() {
        if (unnumbered.isEmpty()) {
            return;
        }
        Set<Integer> taken = new HashSet<>();
        for (int i = unnumbered.nextClearBit(0); i < entries.size(); i = unnumbered.nextClearBit(i + 1)) {
            taken.add(entries.get(i).request().id());
        }
        int spare = entries.size();
        for (int i = unnumbered.nextSetBit(0); i >= 0; i = unnumbered.nextSetBit(i + 1)) {
            if (taken.contains(i + 1)) {
                do {
                    spare++;
                } while (taken.contains(spare));
                entries.set(i, entries.get(i).withId(spare));
            }
        }
    }
}
