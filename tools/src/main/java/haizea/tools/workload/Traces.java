package haizea.tools.workload;

import haizea.core.lease.LeaseRequest;
import haizea.formats.text.Values;
import haizea.formats.trace.SwfExcerpt;
import haizea.formats.trace.Trace;
import haizea.formats.trace.TraceEntry;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** Traces as these commands see them: the jobs of a log keep what it says of their original runs. */
final class Traces {
    /** Shorter runs count as this long, so that they do not swamp the figures. */
    private static final double LEAST_RUN_SECONDS = 10;

    private Traces() {}

    /** As {@link Trace#scan}. */
    static Trace scan(Path file, Consumer<String> warnings, Consumer<TraceEntry> leases) {
        return Trace.isSwf(file)
                ? new Trace(file, List.of(), null, SwfExcerpt.scan(file, SwfExcerpt.Selection.ALL, leases))
                : Trace.scan(file, warnings, leases);
    }

    /** The slowdown that the job had on the machine that logged it, if that is known. */
    static OptionalDouble loggedSlowdown(LeaseRequest request) {
        String wait = request.extras().get(SwfExcerpt.WAIT_TIME);
        String run = request.extras().get(SwfExcerpt.RUN_TIME);
        if (wait == null || run == null || wait.startsWith("-")) {
            return OptionalDouble.empty();
        }
        try {
            return OptionalDouble.of(
                    1 + Values.decimal(wait, 0, 1e15) / Math.max(LEAST_RUN_SECONDS, Values.decimal(run, 0, 1e15)));
        } catch (IllegalArgumentException e) {
            return OptionalDouble.empty();
        }
    }
}
