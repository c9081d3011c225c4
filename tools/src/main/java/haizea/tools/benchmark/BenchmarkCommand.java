package haizea.tools.benchmark;

import haizea.config.Console;
import haizea.config.InputException;
import haizea.config.Values;
import haizea.tools.Command;
import haizea.tools.Flags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.io.FileUtils;

/** {@code haizea-benchmark}. */
public final class BenchmarkCommand implements Command {
    @Override
    public String synopsis() {
        return "(server | soak | deadlines) [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Measures a server of its own, on loopback, flat out or over time; or deadline planning.";
    }

    @Override
    public Flags flags() {
        return new Flags()
                .value(
                        "d",
                        "dir",
                        "FOLDER",
                        "Where to put the store; its disk is the one measured. Default: the working directory.")
                .value(null, "live", "N", "Unfinished reservations to reach. Default: 100000.")
                .value(null, "finished", "N", "Finished leases to restart with. Default: 1000000.")
                .value(null, "minutes", "N", "For soak: how long. Default: 20.")
                .value(null, "trace", "FILE", "For deadlines: an LWF trace to replay as deadline leases.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        boolean soaks = line.getArgList().equals(List.of("soak"));
        boolean server = soaks || line.getArgList().equals(List.of("server"));
        if (!server && !line.getArgList().equals(List.of("deadlines"))) {
            throw new InputException("expected " + synopsis());
        }
        int live = Flags.read(line, "live", "100000", text -> (int) Values.whole(text, 1000, 400_000));
        int finished = Flags.read(line, "finished", "1000000", text -> (int) Values.whole(text, 0, 100_000_000));
        int minutes = Flags.read(line, "minutes", "20", text -> (int) Values.whole(text, 1, 100_000));
        if (!server) {
            deadlines(new DeadlineBenchmark(console.out()), line, console);
            return 0;
        }
        Path parent = Values.path(line.getOptionValue("dir", "."));
        try {
            Path folder = Files.createTempDirectory(parent, "haizea-benchmark").toAbsolutePath();
            try {
                if (soaks) {
                    new Soak(folder, console.out()).run(minutes);
                } else {
                    new ServerBenchmark(folder, console.out()).run(live, finished);
                }
            } finally {
                FileUtils.deleteDirectory(folder.toFile());
            }
        } catch (IOException e) {
            throw InputException.cannot("run the benchmark", parent, e);
        }
        return 0;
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
