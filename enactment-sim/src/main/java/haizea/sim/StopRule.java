package haizea.sim;

import static haizea.slottable.Interval.NEVER;

import haizea.config.options.Options;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;
import haizea.formats.trace.TraceEntry;
import java.util.List;

/** Decides when a replay is over. */
public final class StopRule implements Probe {
    private final Options.StopWhen condition;
    private final long exactTime;
    private int unsubmitted;
    private int unfinished;

    /** The time counts only for {@code EXACT}. */
    public StopRule(Options.StopWhen condition, long time, List<TraceEntry> entries) {
        this.condition = condition;
        this.exactTime = condition == Options.StopWhen.EXACT ? time : NEVER;
        for (TraceEntry entry : entries) {
            unsubmitted += awaits(entry.request()) ? 1 : 0;
        }
        unfinished = unsubmitted;
    }

    private boolean awaits(LeaseRequest request) {
        return condition == Options.StopWhen.ALL_LEASES_DONE || request.type() == LeaseType.BEST_EFFORT;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (awaits(after.request())) {
            unsubmitted -= before.stage() == Stage.SUBMITTED ? 1 : 0;
            unfinished -= after.stage() == Stage.FINISHED ? 1 : 0;
        }
    }

    long exactTime() {
        return exactTime;
    }

    boolean isMet(long now) {
        return switch (condition) {
            case ALL_LEASES_DONE, BESTEFFORT_DONE -> unfinished == 0;
            case BESTEFFORT_SUBMITTED -> unsubmitted == 0;
            case EXACT -> now >= exactTime;
        };
    }
}
