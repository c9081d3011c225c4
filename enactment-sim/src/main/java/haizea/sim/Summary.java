package haizea.sim;

import static haizea.slottable.Interval.NEVER;

import haizea.config.workload.Workload;
import haizea.core.accounting.Probe;
import haizea.core.accounting.RunTotals;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The closing words of a replay, for a person. */
final class Summary implements Probe {
    private static final int MOST_REASONS_COUNTED = 1000;
    private static final int REASONS_SHOWN = 3;

    private final RunTotals totals;
    private final Map<String, Integer> misfits = new LinkedHashMap<>();

    Summary(RunTotals totals) {
        this.totals = totals;
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        Outcome outcome = lease.outcome();
        if (outcome != null
                && outcome.state() == LeaseState.REJECTED
                && outcome.alternative() == NEVER
                && (misfits.size() < MOST_REASONS_COUNTED || misfits.containsKey(outcome.reason()))) {
            misfits.merge(outcome.reason(), 1, Integer::sum);
        }
    }

    void print(Workload workload, PrintWriter out) {
        out.println("Replayed " + Words.count(workload.entries().size(), "lease") + " on "
                + Words.count(workload.site().hosts().count(), "host") + ", over " + duration(totals.seconds()) + ".");
        for (LeaseType type : LeaseType.values()) {
            printType(type, out);
        }
        if (totals.count(LeaseType.BEST_EFFORT, LeaseState.DONE) > 0) {
            line(
                    out,
                    "Queue",
                    "mean wait " + duration(Math.round(totals.meanWaitSeconds())) + ", longest "
                            + duration(totals.longestWaitSeconds()) + ", mean slowdown "
                            + rounded(totals.meanSlowdown()));
        }
        line(
                out,
                "Hosts",
                rounded(100 * totals.meanCpuUtilization()) + "% of the CPU in use; "
                        + Words.count(totals.timesEntered(Stage.SUSPENDING), "suspension") + ", "
                        + Words.count(totals.migrations(), "migration") + ", "
                        + Words.count(totals.restarts(), "restart"));
        for (String note : workload.notes()) {
            line(out, "Trace", note);
        }
        if (!misfits.isEmpty()) {
            misfits.entrySet().stream()
                    .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                    .limit(REASONS_SHOWN)
                    .forEach(misfit ->
                            line(out, "Rejected", Words.count(misfit.getValue(), "lease") + ": " + misfit.getKey()));
        }
    }

    private void printType(LeaseType type, PrintWriter out) {
        StringJoiner counts = new StringJoiner(", ");
        for (LeaseState state : LeaseState.values()) {
            long count = totals.count(type, state);
            String label =
                    state == LeaseState.NEW ? "yet to arrive" : state.label().toLowerCase(Locale.ROOT);
            if (count > 0) {
                counts.add(count + " " + label);
            }
        }
        if (counts.length() > 0) {
            line(out, type.label(), counts.toString());
        }
    }

    private static void line(PrintWriter out, String heading, String text) {
        out.println("  " + heading + " ".repeat(13 - heading.length()) + Words.oneLine(text));
    }

    private static String rounded(double value) {
        return Values.plain((double) Math.round(value * 10) / 10);
    }

    /** The two largest units. */
    private static String duration(long seconds) {
        if (seconds >= 86_400) {
            return seconds / 86_400 + " d " + seconds / 3600 % 24 + " h";
        }
        if (seconds >= 3600) {
            return seconds / 3600 + " h " + seconds / 60 % 60 + " min";
        }
        return seconds >= 60 ? seconds / 60 + " min " + seconds % 60 + " s" : seconds + " s";
    }
}
