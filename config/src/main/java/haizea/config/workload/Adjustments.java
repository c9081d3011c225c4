package haizea.config.workload;

import static java.util.Objects.requireNonNullElse;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.trace.TraceEntry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The options that change a trace's leases: runtime overheads, and one memory size for all. */
final class Adjustments implements UnaryOperator<TraceEntry> {
    private static final long MILLIONTHS = 1_000_000;

    private final Options.AddOverhead scope;
    private final long slowdownMillionths;
    private final long bootSeconds;
    private final long megabytes;
    private final Map<Nodes, Nodes> resized = new HashMap<>();

    Adjustments(Configuration config) {
        scope = config.get(Options.ADD_OVERHEAD);
        // In whole numbers, because 100 * 1.1 in floating point would round up to 111.
        slowdownMillionths = Math.round(config.get(Options.RUNTIME_SLOWDOWN) / 100 * MILLIONTHS);
        bootSeconds = config.get(Options.BOOT_OVERHEAD);
        megabytes = config.get(Options.OVERRIDE_MEMORY);
    }

    @Override
    public TraceEntry apply(TraceEntry entry) {
        LeaseRequest request = entry.request();
        boolean slower = scope == Options.AddOverhead.ALL
                || (scope == Options.AddOverhead.BESTEFFORT && request.type() == LeaseType.BEST_EFFORT);
        if (!slower && megabytes < 0) {
            return entry;
        }
        Timing timing =
                slower ? request.timing().lasting(lengthened(request.timing().duration())) : request.timing();
        long realSeconds = slower ? lengthened(entry.realSeconds()) : entry.realSeconds();
        return new TraceEntry(request.with(timing, resized(request.nodes())), realSeconds, entry.line());
    }

    private long lengthened(long seconds) {
        return seconds + (seconds * slowdownMillionths + MILLIONTHS - 1) / MILLIONTHS + bootSeconds;
    }

    private Nodes resized(Nodes nodes) {
        if (megabytes < 0) {
            return nodes;
        }
        Nodes known = resized.get(nodes);
        if (known == null) {
            Nodes changed = nodes.with(Capacity.MEMORY, megabytes);
            // Many sizes become one, and equal nodes compare fastest when they are one object.
            known = requireNonNullElse(resized.putIfAbsent(changed, changed), changed);
            resized.put(nodes, known);
        }
        return known;
    }
}
