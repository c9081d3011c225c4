package haizea.tools.report;

import haizea.core.accounting.Phase;
import haizea.core.accounting.Step;
import java.util.ArrayList;
import java.util.List;

/** One stay of a lease on hosts, as the timeline draws it: migrate, resume, run, then suspend or shut down. */
final class DrawnSlot {
    long migrate = Long.MAX_VALUE;
    long start = Long.MAX_VALUE;
    long runStart;
    long runEnd;
    long end;
    boolean isLost;
    boolean isSuspended;

    /** The steps that say where its VMs were. */
    final List<Step> places = new ArrayList<>();

    /** Puts a lease's steps, in the data file's order, together again. */
    static List<DrawnSlot> of(List<Step> steps) {
        List<DrawnSlot> slots = new ArrayList<>();
        DrawnSlot open = new DrawnSlot();
        for (Step step : steps) {
            if (step.phase() != Phase.TRANSFER && step.phase() != Phase.LIVE_MIGRATE) {
                if (open.isOverBefore(step)) {
                    slots.add(open);
                    open = new DrawnSlot();
                }
                open.add(step);
            }
        }
        slots.add(open);
        slots.removeIf(slot -> slot.places.isEmpty());
        return slots;
    }

    private boolean isOverBefore(Step step) {
        return !places.isEmpty()
                && switch (step.phase()) {
                    case MIGRATE, RESUME -> true;
                    case RUN, LOST -> step.start() != runStart || step.end() != runEnd;
                    default -> false;
                };
    }

    private void add(Step step) {
        migrate = Math.min(migrate, step.start());
        if (step.phase() == Phase.MIGRATE) {
            return;
        }
        start = Math.min(start, step.start());
        end = Math.max(end, step.end());
        isSuspended |= step.phase() == Phase.SUSPEND;
        isLost |= step.phase() == Phase.LOST;
        // A suspension of no length stands for a resumption that was given up, which has no run.
        boolean isGivenUp =
                step.phase() == Phase.SUSPEND && step.start() == step.end() && (places.isEmpty() || runStart == runEnd);
        if (step.phase() == Phase.RUN || step.phase() == Phase.LOST || isGivenUp) {
            runStart = step.start();
            runEnd = step.end();
            places.add(step);
        }
    }
}
