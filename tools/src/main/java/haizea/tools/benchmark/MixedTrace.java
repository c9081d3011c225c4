package haizea.tools.benchmark;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.trace.TraceEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Draws leases of all four types. Sizes and durations are log-uniform, and most best-effort leases end early. */
final class MixedTrace {
    static final Capacity VM = Capacity.of(100, 1024);

    private static final double OFFERED_LOAD = 0.7;
    private static final int MOST_VMS = 256;
    private static final int USERS = 50;

    private enum Kind {
        RESERVATION,
        IMMEDIATE,
        DEADLINE,
        BEST_EFFORT
    }

    private record Draw(Kind kind, int vms, long seconds, long realSeconds) {}

    private final SplittableRandom random = new SplittableRandom(1);

    List<TraceEntry> draw(int leases, int cores) {
        List<Draw> draws = new ArrayList<>(leases);
        double work = 0;
        for (int i = 0; i < leases; i++) {
            Draw draw = draw(Math.max(1, Math.min(MOST_VMS, cores / 8)));
            work += (double) (draw.vms * draw.realSeconds);
            draws.add(draw);
        }
        double meanGap = work / leases / cores / OFFERED_LOAD;
        List<TraceEntry> entries = new ArrayList<>(leases);
        double now = 0;
        for (Draw draw : draws) {
            now += random.nextExponential() * meanGap;
            LeaseRequest request = new LeaseRequest(
                    entries.size() + 1,
                    timing(draw.kind, (long) now, draw.seconds),
                    Nodes.of(draw.vms, VM),
                    isFlexible(draw.kind),
                    Integer.toString(random.nextInt(USERS)),
                    null,
                    Map.of());
            entries.add(new TraceEntry(request, draw.realSeconds, 0));
        }
        return entries;
    }

    /** The window is 1.1 to 4 times the duration. */
    static Timing byDeadline(long submit, long start, long seconds, SplittableRandom random) {
        return Timing.byDeadline(submit, start, seconds, start + (long) ((double) seconds * random.nextDouble(1.1, 4)));
    }

    private Draw draw(int mostVms) {
        int percent = random.nextInt(100);
        Kind kind = percent < 10
                ? Kind.RESERVATION
                : percent < 12 ? Kind.IMMEDIATE : percent < 15 ? Kind.DEADLINE : Kind.BEST_EFFORT;
        long seconds = logUniform(300, 43_200);
        boolean endsEarly = isFlexible(kind) && random.nextInt(5) > 0;
        return new Draw(
                kind, (int) logUniform(1, mostVms + 1), seconds, endsEarly ? random.nextLong(1, seconds) : seconds);
    }

    private static boolean isFlexible(Kind kind) {
        return kind == Kind.BEST_EFFORT || kind == Kind.DEADLINE;
    }

    private Timing timing(Kind kind, long now, long seconds) {
        return switch (kind) {
            case RESERVATION -> Timing.reservation(now, now + random.nextLong(1800, 86_400), seconds);
            case IMMEDIATE -> Timing.immediate(now, seconds);
            case DEADLINE -> byDeadline(now, now, seconds, random);
            case BEST_EFFORT -> Timing.bestEffort(now, seconds);
        };
    }

    private long logUniform(double least, double bound) {
        return (long) Math.exp(random.nextDouble(Math.log(least), Math.log(bound)));
    }
}
