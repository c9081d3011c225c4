package haizea.tools.workload;

import haizea.config.Console;
import haizea.core.lease.Site;
import haizea.formats.trace.Annotations;
import haizea.formats.trace.Trace;
import haizea.formats.trace.TraceEntry;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-lwf-stats}: what a trace asks for. */
public final class StatsCommand implements Command {
    @Override
    public String synopsis() {
        return "-i TRACE [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Describes a trace: the share of its site that it asks for, its sizes and durations, and its images.";
    }

    @Override
    public Flags flags() {
        return new Flags()
                .value("i", "in", "FILE", "The trace, or an SWF log.")
                .value("a", "annotation", "FILE", "Apply these annotations first.")
                .value(
                        "l",
                        "utilization-length",
                        "TIME",
                        "The span to measure, as D:HH:MM:SS or 30d. Default: to the last arrival.")
                .value("n", "site", "SITE", "The hosts, instead of the trace's: " + WorkloadFlags.SITE_HELP + ".")
                .toggle("v", "verbose", "List every image, and each user's share.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Path file = WorkloadFlags.path(line, "in");
        Site site = WorkloadFlags.site(line, path -> path, console);
        Description description = new Description(
                line.hasOption("utilization-length")
                        ? Flags.read(line, "utilization-length", null, WorkloadFlags::positiveSpan)
                        : null);
        boolean annotated = line.hasOption("annotation");
        List<TraceEntry> held = new ArrayList<>();
        Trace trace = Traces.scan(
                file, console::warn, annotated ? entry -> held.add(description.takeExtras(entry)) : description::add);
        List<String> notes = new ArrayList<>(trace.notes());
        if (annotated) {
            held.sort(Comparator.comparingLong(TraceEntry::arrival));
            notes.add(Annotations.apply(WorkloadFlags.path(line, "annotation"), held, console::warn));
            held.forEach(description::add);
        }
        description.print(console.out(), site == null ? trace.site() : site, notes, line.hasOption("verbose"));
        return 0;
    }
}
