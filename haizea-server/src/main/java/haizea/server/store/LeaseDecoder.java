package haizea.server.store;

import com.fasterxml.jackson.core.JsonParser;
import haizea.core.lease.Capacity;
import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Price;
import haizea.core.lease.Progress;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what {@link LeaseEncoder} wrote, once its checksum has been verified. Not thread-safe. */
final class LeaseDecoder {
    record Batch(long time, List<Lease> leases, Map<String, String> notes) {}

    /** Leases that ask for the same VMs share these, which saves most of their memory. */
    private record Shape(Nodes nodes, List<Group> groups) {}

    private final Site site;
    private final Map<Nodes, Shape> shapes = new HashMap<>();

    private final Map<String, String> texts = new HashMap<>();

    LeaseDecoder(Site site) {
        this.site = site;
    }

    Batch decode(byte[] bytes) throws IOException {
        try (JsonParser in = LeaseEncoder.CBOR.createParser(bytes)) {
            long time = whole(in);
            List<Lease> leases = new ArrayList<>();
            for (int left = integer(in); left > 0; left--) {
                leases.add(lease(in));
            }
            Map<String, String> notes = new HashMap<>();
            for (String key = in.nextTextValue(); key != null; key = in.nextTextValue()) {
                notes.put(key, in.nextTextValue());
            }
            return new Batch(time, leases, notes);
        }
    }

    private Lease lease(JsonParser in) throws IOException {
        int id = integer(in);
        Timing timing = new Timing(LeaseType.valueOf(in.nextTextValue()), whole(in), whole(in), whole(in), whole(in));
        Shape shape = shapes.computeIfAbsent(nodes(in), nodes -> new Shape(nodes, site.groups(nodes)));
        LeaseRequest request = new LeaseRequest(
                id,
                timing,
                shape.nodes,
                truth(in),
                in.nextTextValue(),
                truth(in) ? new DiskImage(in.nextTextValue(), whole(in)) : null,
                extras(in));
        long arrival = whole(in);
        Stage stage = Stage.valueOf(in.nextTextValue());
        List<Slot> plan = new ArrayList<>();
        for (int left = integer(in); left > 0; left--) {
            plan.add(new Slot(
                    placement(in, shape),
                    whole(in),
                    whole(in),
                    whole(in),
                    whole(in),
                    whole(in),
                    Slot.Ending.valueOf(in.nextTextValue())));
        }
        Progress progress = new Progress(whole(in), whole(in), whole(in), truth(in) ? placement(in, shape) : null);
        Delivery delivery = truth(in)
                ? new Delivery(
                        placement(in, shape),
                        bits(in),
                        whole(in),
                        whole(in),
                        Delivery.Status.valueOf(in.nextTextValue()))
                : null;
        Price price = Price.ofTotal(request, BigDecimal.valueOf(decimal(in)), BigDecimal.valueOf(decimal(in)));
        Outcome outcome = truth(in) ? outcome(in) : null;
        return new Lease(
                request,
                arrival,
                Interval.NEVER,
                stage,
                List.copyOf(plan),
                progress,
                delivery,
                null,
                price.isFree() ? Price.FREE : price,
                outcome,
                history(in));
    }

    private Outcome outcome(JsonParser in) throws IOException {
        LeaseState state = LeaseState.numbered(integer(in));
        String reason = in.nextTextValue();
        return new Outcome(state, reason.isEmpty() ? ReasonCode.NONE : ReasonCode.UNKNOWN, reason, whole(in));
    }

    private History history(JsonParser in) throws IOException {
        List<History.Entry> entries = new ArrayList<>();
        for (int left = integer(in); left > 0; left--) {
            entries.add(new History.Entry(whole(in), texts.computeIfAbsent(in.nextTextValue(), text -> text)));
        }
        return new History(List.copyOf(entries));
    }

    private static Nodes nodes(JsonParser in) throws IOException {
        List<NodeSet> sets = new ArrayList<>();
        for (int left = integer(in); left > 0; left--) {
            int count = integer(in);
            Map<String, Long> amounts = new HashMap<>();
            for (int resources = integer(in); resources > 0; resources--) {
                amounts.put(in.nextTextValue(), whole(in));
            }
            sets.add(new NodeSet(count, new Capacity(amounts)));
        }
        return new Nodes(sets);
    }

    private static Map<String, String> extras(JsonParser in) throws IOException {
        Map<String, String> extras = new LinkedHashMap<>();
        for (int left = integer(in); left > 0; left--) {
            extras.put(in.nextTextValue(), in.nextTextValue());
        }
        return extras.isEmpty() ? Map.of() : Collections.unmodifiableMap(extras);
    }

    private static Placement placement(JsonParser in, Shape shape) throws IOException {
        int[] hostOfVm = new int[shape.nodes.count()];
        int vm = 0;
        for (int left = integer(in); left > 0; left--) {
            int firstHost = integer(in);
            int hosts = integer(in);
            int vmsPerHost = integer(in);
            for (int i = 0; i < hosts * vmsPerHost; i++) {
                hostOfVm[vm++] = firstHost + i / vmsPerHost;
            }
        }
        return Placement.of(shape.groups, hostOfVm);
    }

    private static BitSet bits(JsonParser in) throws IOException {
        in.nextToken();
        return BitSet.valueOf(in.getBinaryValue());
    }

    private static double decimal(JsonParser in) throws IOException {
        in.nextToken();
        return in.getDoubleValue();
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
