package haizea.tools.benchmark;

import haizea.config.Console;
import haizea.core.lease.Nodes;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.trace.Trace;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.io.FileUtils;

/** {@code haizea-benchmark}. */
public final class BenchmarkCommand implements Command {
    private static final List<String> KINDS = List.of("server", "soak", "scaling", "deadlines");

    @Override
    public String synopsis() {
        return "(" + String.join(" | ", KINDS) + ") [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Measures a server of its own, flat out or over time; replays under each option; or deadline planning.";
    }

    @Override
    public Flags flags() {
        return new Flags()
                .value(
                        "d",
                        "dir",
                        "FOLDER",
                        "Where to put its files; a store's disk is the one measured. Default: the working directory.")
                .value(null, "live", "N", "Unfinished reservations to reach. Default: 100000.")
                .value(null, "finished", "N", "Finished leases to restart with. Default: 1000000.")
                .value(null, "minutes", "N", "For soak: how long. Default: 20.")
                .value(null, "leases", "N,...", "For scaling: the sizes of the drawn traces. Default: 20000,200000.")
                .value(null, "cores", "N", "For scaling: the cores of the site. Default: 1000.")
                .value(null, "cores-per-host", "N", "For scaling: how many VMs share a host. Default: 1.")
                .value(null, "only", "NAME,...", "For scaling: the rows to run. Default: all.")
                .value(
                        null,
                        "trace",
                        "FILE",
                        "For scaling, a trace in place of drawn ones. For deadlines, an LWF trace to give deadlines.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        String kind = String.join(" ", line.getArgList());
        if (!KINDS.contains(kind)) {
            throw new InputException("expected " + synopsis());
        }
        int live = (int) Flags.whole(line, "live", "100000", 1000, 400_000);
        int finished = (int) Flags.whole(line, "finished", "1000000", 0, 100_000_000);
        int minutes = (int) Flags.whole(line, "minutes", "20", 1, 100_000);
        if (kind.equals("deadlines")) {
            deadlines(new DeadlineBenchmark(console.out()), line, console);
            return 0;
        }
        Path parent = Values.path(line.getOptionValue("dir", "."));
        try {
            Path folder = Files.createTempDirectory(parent, "haizea-benchmark").toAbsolutePath();
            try {
                switch (kind) {
                    case "soak" -> new Soak(folder, console.out()).run(minutes);
                    case "scaling" -> scaling(folder, line, console);
                    default -> new ServerBenchmark(folder, console.out()).run(live, finished);
                }
            } finally {
                FileUtils.deleteDirectory(folder.toFile());
            }
        } catch (IOException e) {
            throw EnvironmentException.cannot("run the benchmark", parent, e);
        }
        return 0;
    }

    private static void scaling(Path folder, CommandLine line, Console console) throws IOException {
        int cores = (int) Flags.whole(line, "cores", "1000", 1, Nodes.MAX_COUNT);
        int perHost = (int) Flags.whole(line, "cores-per-host", "1", 1, 1024);
        List<Integer> sizes = Flags.read(
                line,
                "leases",
                "20000,200000",
                text -> Stream.of(text.split(",", -1))
                        .map(size -> (int) Values.whole(size, 1, 10_000_000))
                        .toList());
        List<String> only =
                line.hasOption("only") ? List.of(line.getOptionValue("only").split(",", -1)) : List.of();
        new ScalingBenchmark(folder, console.out(), cores, perHost, only)
                .run(
                        line.hasOption("trace")
                                ? List.of(Trace.read(Values.path(line.getOptionValue("trace")), console::warn)
                                        .entries())
                                : sizes.stream()
                                        .map(size -> new MixedTrace().draw(size, cores))
                                        .toList());
    }

    private static void deadlines(DeadlineBenchmark benchmark, CommandLine line, Console console) {
        if (line.hasOption("trace")) {
            benchmark.replay(Values.path(line.getOptionValue("trace")), console);
            return;
        }
        for (double load : new double[] {0.7, 0.9, 1.1}) {
            benchmark.admit(load);
        }
    }
}
