package haizea.server.store.encoding;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Capacity;
import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Price;
import haizea.core.lease.Progress;
import haizea.core.lease.Slot;
import haizea.core.lease.Timing;
import haizea.server.store.Batch;
import haizea.server.store.Cbor;
import haizea.server.store.StoredRecord;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes format 2. */
public final class Encoder {
    private Encoder() {}

    /** The library studies each class at its first use, which the first request would otherwise wait for. */
    public static void warmUp() {
        Lease lease =
                Lease.submitted(LeaseRequest.of(1, Timing.bestEffort(0, 1), Nodes.of(1, Capacity.of(1, 1)), true), 0);
        batch(new Batch(0, 0, 0, List.of(lease), List.of(new StoredRecord("", "", new byte[0]))));
    }

    public static byte[] batch(Batch batch) {
        return Cbor.write(new StoredBatch(
                batch.epoch(),
                batch.time(),
                batch.leases().stream().map(Encoder::stored).toList(),
                batch.records().stream()
                        .map(record -> new StoredBatch.Change(record.type(), record.key(), record.bytes()))
                        .toList()));
    }

    public static byte[] lease(Lease lease) {
        return Cbor.write(stored(lease));
    }

    private static StoredLease stored(Lease lease) {
        LeaseRequest request = lease.request();
        Timing timing = request.timing();
        DiskImage image = request.image();
        Progress progress = lease.progress();
        Price price = lease.price();
        return new StoredLease(
                request.id(),
                timing.type(),
                timing.submit(),
                timing.start(),
                timing.duration(),
                time(timing.deadline()),
                request.nodes().sets().stream()
                        .map(set ->
                                new StoredLease.VmSet(set.count(), set.each().amounts()))
                        .toList(),
                request.preemptible(),
                request.user(),
                image == null ? null : new StoredLease.Image(image.id(), image.megabytes()),
                request.extras(),
                request.overriddenBy() == null ? null : new StoredLease.LimitOverride(request.overriddenBy()),
                lease.arrival(),
                time(lease.queueTime()),
                lease.stage(),
                lease.plan().stream().map(Encoder::stay).toList(),
                progress.ranSeconds(),
                time(progress.firstStart()),
                time(progress.lastEnd()),
                progress.savedOn() == null ? null : runs(progress.savedOn()),
                lease.delivery() == null ? null : transfer(lease.delivery()),
                price.equals(Price.FREE)
                        ? null
                        : new StoredLease.Charge(price.rate(), price.total(), price.surcharge()),
                lease.outcome() == null ? null : end(lease.outcome()),
                lease.history().entries().stream()
                        .map(entry -> new StoredLease.Line(entry.time(), entry.text()))
                        .toList());
    }

    private static StoredLease.Stay stay(Slot slot) {
        return new StoredLease.Stay(
                runs(slot.placement()),
                slot.start(),
                slot.start() - slot.migrationStart(),
                slot.runStart() - slot.start(),
                slot.runSeconds(),
                slot.end() - slot.runEnd(),
                slot.ending());
    }

    private static StoredLease.Transfer transfer(Delivery delivery) {
        return new StoredLease.Transfer(
                runs(delivery.placement()),
                delivery.sentVms().toByteArray(),
                delivery.start(),
                delivery.end(),
                delivery.status());
    }

    private static StoredLease.End end(Outcome outcome) {
        return new StoredLease.End(
                outcome.state().number(), outcome.code().id(), outcome.reason(), time(outcome.alternative()));
    }

    private static int[] runs(Placement placement) {
        int[] numbers = new int[3 * placement.runs().size()];
        int at = 0;
        for (Run run : placement.runs()) {
            numbers[at++] = run.firstHost();
            numbers[at++] = run.hosts();
            numbers[at++] = run.vmsPerHost();
        }
        return numbers;
    }

    private static @Nullable Long time(long time) {
        return time == NEVER ? null : time;
    }
}
