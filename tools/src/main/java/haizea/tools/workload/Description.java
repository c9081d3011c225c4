package haizea.tools.workload;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.formats.trace.TraceEntry;
import haizea.tools.cli.Table;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The figures of a workload, gathered one lease at a time. */
final class Description {
    private static final List<Integer> PERCENTILES = List.of(0, 10, 25, 50, 75, 90, 100);
    private static final int USUAL_IMAGES = 10;
    private static final double CORE = 100;
    private static final double HOUR = 3600;

    private final @Nullable Long givenSpan;
    private final Map<LeaseType, Long> types = new EnumMap<>(LeaseType.class);
    private final Map<String, Double> images = new HashMap<>();
    private final Map<String, Double> userHours = new HashMap<>();
    private final Demand requested = new Demand();
    private final Demand actual = new Demand();
    private final Frequencies vms = new Frequencies();
    private final Frequencies cpu = new Frequencies();
    private final Frequencies durations = new Frequencies();
    private final Frequencies realDurations = new Frequencies();
    private final Frequencies notices = new Frequencies();
    private final Frequencies slacks = new Frequencies();
    private final Frequencies slowdownHundredths = new Frequencies();
    private long count;
    private long firstArrival = NEVER;
    private long lastArrival;

    /** Takes the seconds over which utilization is measured, or null for those until the last arrival. */
    Description(@Nullable Long givenSpan) {
        this.givenSpan = givenSpan;
    }

    void add(TraceEntry entry) {
        LeaseRequest request = entry.request();
        Timing timing = request.timing();
        count++;
        firstArrival = Math.min(firstArrival, entry.arrival());
        lastArrival = Math.max(lastArrival, entry.arrival());
        types.merge(request.type(), 1L, Long::sum);
        DiskImage image = request.image();
        if (image != null) {
            images.merge(image.id(), 1.0, Double::sum);
        }
        double cores = (double) request.nodes().totalCpu() / CORE;
        if (!request.user().isEmpty()) {
            userHours.merge(request.user(), cores * (double) entry.realSeconds() / HOUR, Double::sum);
        }
        requested.add(timing.start(), timing.duration(), cores);
        actual.add(timing.start(), entry.realSeconds(), cores);
        requested.reach(span());
        actual.reach(span());
        vms.add(request.nodes().count());
        cpu.add(request.nodes().totalCpu());
        durations.add(timing.duration());
        realDurations.add(entry.realSeconds());
        if (request.type() == LeaseType.ADVANCE_RESERVATION || request.type() == LeaseType.DEADLINE) {
            notices.add(timing.start() - timing.submit());
        }
        if (request.type() == LeaseType.DEADLINE) {
            slacks.add(timing.deadline() - timing.start() - timing.duration());
        }
        addLogged(request);
    }

    /** Counts what the extras say, and returns the lease without them, to keep until it is added. */
    TraceEntry takeExtras(TraceEntry entry) {
        LeaseRequest request = entry.request();
        addLogged(request);
        return new TraceEntry(request.with(request.image(), Map.of()), entry.realSeconds(), entry.line());
    }

    private void addLogged(LeaseRequest request) {
        Traces.loggedSlowdown(request).ifPresent(slowdown -> slowdownHundredths.add(Math.round(100 * slowdown)));
    }

    private long span() {
        return givenSpan == null ? lastArrival : givenSpan;
    }

    void print(PrintWriter out, @Nullable Site site, List<String> notes, boolean verbose) {
        out.println(Words.count(count, "lease") + (count == 0 ? "" : overview()));
        notes.forEach(note -> out.println("  " + note));
        if (count == 0) {
            return;
        }
        long oversized = site == null ? 0 : cpu.countAbove(site.hosts().totalCpu());
        if (oversized > 0) {
            out.println("  " + Words.count(oversized, "lease") + " with more CPU than the whole site");
        }
        printUtilization(out, site);
        out.println();
        percentiles().print(out);
        printShares(out, "Image", "Leases", images, (double) count, verbose ? images.size() : USUAL_IMAGES);
        if (verbose) {
            printShares(out, "User", "Core-hours", userHours, actual.coreSeconds() / HOUR, userHours.size());
        }
    }

    private String overview() {
        return types.entrySet().stream()
                        .map(type -> type.getValue() + " " + type.getKey().label())
                        .collect(Collectors.joining(", ", " (", ")"))
                + (userHours.isEmpty() ? "" : " of " + Words.count(userHours.size(), "user"))
                + ", arriving from " + time(firstArrival) + " to " + time(lastArrival);
    }

    private void printUtilization(PrintWriter out, @Nullable Site site) {
        out.println();
        out.println("Core-hours: " + Math.round(requested.coreSeconds() / HOUR) + " requested, "
                + Math.round(actual.coreSeconds() / HOUR) + " actual");
        double cores = site == null ? 0 : (double) site.hosts().totalCpu() / CORE;
        if (cores == 0 || span() == 0) {
            out.println("Utilization: unknown without " + (cores == 0 ? "a site" : "a span of time"));
            return;
        }
        double capacity = cores * (double) span();
        out.println("Capacity: " + Values.plain(cores) + " cores for " + time(span()));
        out.println("Requested utilization: " + percent(requested.coreSecondsUntil(span()) / capacity));
        out.println("Actual utilization: " + percent(actual.coreSecondsUntil(span()) / capacity));
    }

    private Table percentiles() {
        Table table = new Table("", "Least", "10%", "25%", "Median", "75%", "90%", "Most", "Mean");
        addRow(table, "VMs", vms, Long::toString, hundredths(Math.round(100 * vms.mean())));
        addTimes(table, "Duration", durations);
        addTimes(table, "Real duration", realDurations);
        addTimes(table, "Start delay", notices);
        addTimes(table, "Deadline slack", slacks);
        addRow(
                table,
                "Logged slowdown",
                slowdownHundredths,
                Description::hundredths,
                hundredths(Math.round(slowdownHundredths.mean())));
        return table;
    }

    private static void addTimes(Table table, String name, Frequencies seconds) {
        addRow(table, name, seconds, Description::time, time(Math.round(seconds.mean())));
    }

    private static void addRow(Table table, String name, Frequencies values, LongFunction<String> format, String mean) {
        if (!values.isEmpty()) {
            List<String> cells = new ArrayList<>(List.of(name));
            PERCENTILES.forEach(percent -> cells.add(format.apply(values.percentile(percent))));
            cells.add(mean);
            table.add(cells.toArray());
        }
    }

    private static void printShares(
            PrintWriter out, String kind, String unit, Map<String, Double> amounts, double total, int most) {
        if (amounts.isEmpty()) {
            return;
        }
        Table table = new Table(kind, unit, "Share");
        amounts.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(most)
                .forEach(entry -> table.add(
                        entry.getKey(),
                        Math.round(entry.getValue()),
                        percent(total == 0 ? 0 : entry.getValue() / total)));
        out.println();
        table.print(out);
        if (amounts.size() > most) {
            out.println(" and " + (amounts.size() - most) + " more, which haizea-lwf-stats -v lists");
        }
    }

    private static String time(long seconds) {
        return (seconds < 0 ? "-" : "") + Times.formatSpan(Math.abs(seconds));
    }

    private static String hundredths(long number) {
        return String.format(Locale.ROOT, "%.2f", (double) number / 100);
    }

    static String percent(double share) {
        return hundredths(Math.round(10_000 * share)) + "%";
    }
}
