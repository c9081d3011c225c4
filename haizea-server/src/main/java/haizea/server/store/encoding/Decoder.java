package haizea.server.store.encoding;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Capacity;
import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Price;
import haizea.core.lease.Progress;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import haizea.server.store.Batch;
import haizea.server.store.Cbor;
import haizea.server.store.StoredRecord;
import haizea.slottable.Group;
import haizea.slottable.Placement;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads format 2, and gives placements in the terms of a site. Not thread-safe. */
public final class Decoder {
    private static final Map<String, ReasonCode> CODES =
            Stream.of(ReasonCode.values()).collect(Collectors.toMap(ReasonCode::id, code -> code));

    /** Leases that ask for the same VMs share these, which saves most of their memory. */
    private record Shape(Nodes nodes, List<Group> groups) {}

    private final Site site;
    private final Map<List<StoredLease.VmSet>, Shape> shapes = new HashMap<>();
    private final Map<String, String> texts = new HashMap<>();

    public Decoder(Site site) {
        this.site = site;
    }

    public Batch batch(long sequence, byte[] bytes) throws IOException {
        StoredBatch batch = Cbor.read(StoredBatch.class, bytes);
        return new Batch(
                batch.epoch(),
                sequence,
                batch.time(),
                batch.leases().stream().map(this::lease).toList(),
                batch.records().stream()
                        .map(change -> new StoredRecord(shared(change.type()), change.key(), change.value()))
                        .toList());
    }

    public Lease lease(byte[] bytes) throws IOException {
        return lease(Cbor.read(StoredLease.class, bytes));
    }

    public Lease lease(StoredLease stored) {
        Shape shape = shapes.computeIfAbsent(stored.vms(), this::shape);
        StoredLease.Charge price = stored.price();
        return new Lease(
                request(stored, shape),
                stored.arrival(),
                time(stored.queueTime()),
                stored.stage(),
                List.copyOf(
                        stored.plan().stream().map(stay -> slot(stay, shape)).toList()),
                new Progress(
                        stored.ranSeconds(),
                        time(stored.firstStart()),
                        time(stored.lastEnd()),
                        stored.savedOn() == null ? null : placement(stored.savedOn(), shape)),
                stored.delivery() == null ? null : delivery(stored.delivery(), shape),
                null,
                price == null ? Price.FREE : new Price(price.rate(), price.total(), price.surcharge()),
                stored.outcome() == null ? null : outcome(stored.outcome()),
                new History(List.copyOf(stored.history().stream()
                        .map(line -> new History.Entry(line.time(), shared(line.text())))
                        .toList())));
    }

    private LeaseRequest request(StoredLease stored, Shape shape) {
        StoredLease.Image image = stored.image();
        return new LeaseRequest(
                stored.id(),
                new Timing(stored.type(), stored.submit(), stored.start(), stored.duration(), time(stored.deadline())),
                shape.nodes,
                stored.preemptible(),
                shared(stored.user()),
                image == null ? null : new DiskImage(shared(image.id()), image.megabytes()),
                stored.extras().isEmpty() ? Map.of() : Collections.unmodifiableMap(stored.extras()),
                stored.override() == null ? null : stored.override().admin());
    }

    private Shape shape(List<StoredLease.VmSet> sets) {
        Nodes nodes = new Nodes(sets.stream()
                .map(set -> new NodeSet(set.count(), new Capacity(set.each())))
                .toList());
        return new Shape(nodes, site.groups(nodes));
    }

    private static Slot slot(StoredLease.Stay stay, Shape shape) {
        long runStart = stay.start() + stay.resuming();
        long runEnd = runStart + stay.running();
        return new Slot(
                placement(stay.placement(), shape),
                stay.start() - stay.migrating(),
                stay.start(),
                runStart,
                runEnd,
                runEnd + stay.stopping(),
                stay.ending());
    }

    private static Delivery delivery(StoredLease.Transfer transfer, Shape shape) {
        return new Delivery(
                placement(transfer.placement(), shape),
                BitSet.valueOf(transfer.sentVms()),
                transfer.start(),
                transfer.end(),
                transfer.status());
    }

    /** A later release may have more codes. */
    private static Outcome outcome(StoredLease.End end) {
        return new Outcome(
                LeaseState.numbered(end.state()),
                CODES.getOrDefault(end.code(), ReasonCode.UNKNOWN),
                end.reason(),
                time(end.alternative()));
    }

    private static Placement placement(int[] runs, Shape shape) {
        int[] hostOfVm = new int[shape.nodes.count()];
        int vm = 0;
        for (int at = 0; at < runs.length; at += 3) {
            int vmsPerHost = runs[at + 2];
            for (int i = 0; i < runs[at + 1] * vmsPerHost; i++) {
                hostOfVm[vm++] = runs[at] + i / vmsPerHost;
            }
        }
        return Placement.of(shape.groups, hostOfVm);
    }

    private String shared(String text) {
        return texts.computeIfAbsent(text, first -> first);
    }

    private static long time(@Nullable Long time) {
        return time == null ? NEVER : time;
    }
}
