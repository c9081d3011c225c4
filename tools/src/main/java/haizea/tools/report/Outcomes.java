package haizea.tools.report;

import haizea.core.accounting.LeaseRow;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What became of a run's leases, kept in columns until the end of the warm-up is known. */
final class Outcomes {
    /** The figures of the leases that arrived from {@code warmUpEnd} on. */
    record Counted(long warmUpEnd, Spread waits, Spread slowdowns, Map<Fate, Long> fates) {}

    enum Fate {
        DONE("Leases done"),
        REJECTED("Leases rejected"),
        FAILED("Leases failed or cancelled"),
        UNFINISHED("Leases unfinished");

        private final String label;

        Fate(String label) {
            this.label = label;
        }

        Measure measure() {
            return new Measure(label, "", false);
        }
    }

    private static final Map<String, Fate> FATES = Map.of(
            LeaseState.DONE.label(), Fate.DONE,
            LeaseState.REJECTED.label(), Fate.REJECTED,
            LeaseState.REJECTED_BY_USER.label(), Fate.REJECTED,
            LeaseState.CANCELLED.label(), Fate.FAILED,
            LeaseState.FAIL.label(), Fate.FAILED);

    private final Map<Fate, LongStream.Builder> arrivalsByFate = new EnumMap<>(Fate.class);
    private final LongStream.Builder bestEffortArrivals = LongStream.builder();
    private final LongStream.Builder servedArrivals = LongStream.builder();
    private final DoubleStream.Builder waits = DoubleStream.builder();
    private final DoubleStream.Builder slowdowns = DoubleStream.builder();
    private long bestEffortEnd;
    private long end;

    void add(LeaseRow lease) {
        Fate fate = FATES.getOrDefault(lease.state(), Fate.UNFINISHED);
        arrivalsByFate.computeIfAbsent(fate, unused -> LongStream.builder()).add(lease.submit());
        end = Math.max(end, lease.end());
        if (lease.type().equals(LeaseType.BEST_EFFORT.label())) {
            bestEffortArrivals.add(lease.submit());
            if (fate == Fate.DONE && lease.ran() > 0) {
                servedArrivals.add(lease.submit());
                waits.add((double) (lease.start() - lease.submit()));
                slowdowns.add(lease.slowdown());
                bestEffortEnd = Math.max(bestEffortEnd, lease.end());
            }
        }
    }

    long end() {
        return end;
    }

    double bestEffortEnd() {
        return bestEffortEnd == 0 ? Double.NaN : (double) bestEffortEnd;
    }

    /** Called once, at the end. A share is of the best-effort leases, so that injected reservations do not move it. */
    Counted after(WarmUp warmUp) {
        Map<Fate, long[]> arrivals = new EnumMap<>(Fate.class);
        arrivalsByFate.forEach(
                (fate, column) -> arrivals.put(fate, column.build().toArray()));
        long[] bestEffort = bestEffortArrivals.build().toArray();
        long start = warmUp.end(
                bestEffort.length > 0
                        ? bestEffort
                        : arrivals.values().stream()
                                .flatMapToLong(LongStream::of)
                                .toArray());
        Map<Fate, Long> fates = new EnumMap<>(Fate.class);
        arrivals.forEach((fate, times) -> fates.put(
                fate, LongStream.of(times).filter(time -> time >= start).count()));
        long[] served = servedArrivals.build().toArray();
        return new Counted(start, from(start, served, waits), from(start, served, slowdowns), fates);
    }

    private static Spread from(long start, long[] arrivals, DoubleStream.Builder column) {
        double[] values = column.build().toArray();
        return new Spread(IntStream.range(0, values.length)
                .filter(i -> arrivals[i] >= start)
                .mapToDouble(i -> values[i])
                .toArray());
    }
}
