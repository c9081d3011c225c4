package haizea.tools.workload;

import static haizea.slottable.Interval.NEVER;

import haizea.config.Console;
import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.formats.trace.SwfExcerpt;
import haizea.formats.trace.TraceEntry;
import haizea.formats.trace.WorkloadWriter;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-swf2lwf}: a batch system's log, or a part of it, as a lease trace. */
public final class SwfToLwfCommand implements Command {
    /** What the flags change in each lease. */
    private static final class Reshaping implements UnaryOperator<TraceEntry> {
        private final boolean preemptible;
        private final long scale;
        private final long megabytes;
        private int roundedDown;
        private int raised;

        Reshaping(CommandLine line) {
            preemptible = Flags.read(line, "preemptible", "true", Values::yesOrNo);
            scale = Flags.whole(line, "scale", "1", 1, Nodes.MAX_COUNT);
            megabytes = line.hasOption("memory") ? Flags.whole(line, "memory", null, 0, Capacity.MAX_AMOUNT) : -1;
        }

        @Override
        public TraceEntry apply(TraceEntry entry) {
            LeaseRequest job = entry.request();
            int processors = job.nodes().count();
            raised += processors < scale ? 1 : 0;
            roundedDown += processors > scale && processors % scale != 0 ? 1 : 0;
            Capacity each = job.nodes().get(0);
            Nodes nodes = Nodes.of(
                    (int) Math.max(1, processors / scale),
                    megabytes < 0 ? each : each.with(Capacity.MEMORY, megabytes));
            return new TraceEntry(
                    new LeaseRequest(job.id(), job.timing(), nodes, preemptible, job.user(), null, job.extras()),
                    entry.realSeconds(),
                    entry.line());
        }

        List<String> notes() {
            return scale == 1
                    ? List.of()
                    : List.of(Words.count(roundedDown, "job") + " rounded down to whole VMs, and " + raised
                            + " up to one");
        }
    }

    @Override
    public String synopsis() {
        return "-i LOG.swf [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Converts a log in the Standard Workload Format to a lease trace.";
    }

    @Override
    public Flags flags() {
        return Output.declare(new Flags().value("i", "in", "FILE", "The log, which may be packed as .gz."))
                .value("p", "preemptible", "true|false", "Whether the leases may give way to others. Default: true.")
                .value(
                        "f",
                        "from",
                        "TIME",
                        "Only jobs that arrive from then on, as D:HH:MM:SS or 30d. It becomes time 0.")
                .value("l", "interval-length", "TIME", "Only jobs that arrive at most this much later.")
                .value("q", "queues", "N,N", "Only jobs of these queues.")
                .value("m", "memory", "MB", "For each VM. Default: what the job asked for, or else 1024.")
                .value("s", "scale", "N", "Make one VM of every N processors.")
                .value("n", "site", "SITE", "The hosts to put in the trace: " + WorkloadFlags.SITE_HELP + ".");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Output output = new Output(line, console);
        Path log = output.sparing(WorkloadFlags.path(line, "in"));
        SwfExcerpt.Selection selection = selection(line);
        Reshaping reshaping = new Reshaping(line);
        String flags = Arrays.stream(line.getOptions())
                .filter(flag -> !flag.getLongOpt().equals("out"))
                .map(flag -> " --" + flag.getLongOpt() + " " + flag.getValue())
                .collect(Collectors.joining());
        WorkloadWriter.Heading heading = new WorkloadWriter.Heading(
                String.valueOf(log.getFileName()),
                "Made by haizea-swf2lwf" + flags,
                Map.of(),
                WorkloadFlags.site(line, output::sparing, console));
        output.writeTrace(heading, leases -> {
            List<String> notes =
                    new ArrayList<>(SwfExcerpt.scan(log, selection, job -> leases.accept(reshaping.apply(job))));
            notes.addAll(reshaping.notes());
            return notes;
        });
        return 0;
    }

    private static SwfExcerpt.Selection selection(CommandLine line) {
        long from = Flags.read(line, "from", "0", WorkloadFlags::span);
        return new SwfExcerpt.Selection(
                from,
                line.hasOption("interval-length")
                        ? from + Flags.read(line, "interval-length", null, WorkloadFlags::positiveSpan)
                        : NEVER,
                line.hasOption("queues") ? Flags.read(line, "queues", null, SwfToLwfCommand::queues) : Set.of());
    }

    private static Set<Long> queues(String text) {
        return Arrays.stream(text.strip().split("[\\s,]+", 0))
                .map(queue -> Values.whole(queue, -1, Integer.MAX_VALUE))
                .collect(Collectors.toSet());
    }
}
