package haizea.formats.trace;

import haizea.core.lease.LeaseRequest;

/**
 * A lease of a trace. Its times count from the start of the workload.
 *
 * @param realSeconds how long it will really run: at least a second, at most its duration
 */
public record TraceEntry(LeaseRequest request, long realSeconds, int line) {
    public TraceEntry {
        realSeconds = Math.max(1, Math.min(realSeconds, request.timing().duration()));
    }

    public long arrival() {
        return request.timing().submit();
    }

    public TraceEntry withId(int id) {
        return new TraceEntry(request.withId(id), realSeconds, line);
    }
}
