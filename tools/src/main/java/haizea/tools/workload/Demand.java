package haizea.tools.workload;

import java.util.Comparator;
import java.util.PriorityQueue;

/** The CPU time that leases would use if none had to wait. Only those that may outlast the span are kept. */
final class Demand {
    private record Use(long start, long end, double cores) {
        double coreSecondsUntil(long time) {
            return cores * (double) Math.max(0, Math.min(end, time) - start);
        }
    }

    private final PriorityQueue<Use> open = new PriorityQueue<>(Comparator.comparingLong(Use::end));
    private double settled;
    private double total;

    void add(long start, long seconds, double cores) {
        open.add(new Use(start, start + seconds, cores));
        total += cores * (double) seconds;
    }

    /** Says that the span is at least this long. */
    void reach(long time) {
        while (!open.isEmpty() && open.element().end <= time) {
            settled += open.remove().coreSecondsUntil(time);
        }
    }

    double coreSeconds() {
        return total;
    }

    double coreSecondsUntil(long time) {
        return settled
                + open.stream().mapToDouble(use -> use.coreSecondsUntil(time)).sum();
    }
}
