package haizea.tools.experiment;

import haizea.config.Console;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-experiment}. */
public final class ExperimentCommand implements Command {
    private static final int MADE_UP_VMS = 500;

    @Override
    public String synopsis() {
        return "(genetic | threshold | hill-climbing | batch-genetic | cpu-load) [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Reruns a paper's experiment through the simulator, and writes its table and charts.\n"
                + "cpu-load prints an annotation file that gives a trace's leases PlanetLab's loads.";
    }

    @Override
    public Flags flags() {
        return new Flags()
                .value("o", "out", "FOLDER", "Where the CSV and SVG files go. Default: the working directory.")
                .value(
                        "s",
                        "seeds",
                        "N",
                        "How many seeds to run. Default: 5, and 20 times as many for Sawant's 16 VMs.")
                .value(
                        "p",
                        "planetlab",
                        "FILE",
                        "CPU traces, a VM a line: its name, then percent for each 300 s. Default: made-up ones.")
                .value("n", "leases", "N", "For cpu-load: how many leases to annotate. Default: one for each trace.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        int seeds = (int) Flags.whole(line, "seeds", "5", 1, 10_000);
        LoadTraces loads = line.hasOption("planetlab")
                ? LoadTraces.read(Values.path(line.getOptionValue("planetlab")))
                : LoadTraces.madeUp(MADE_UP_VMS);
        String name = String.join(" ", line.getArgList());
        if (name.equals("cpu-load")) {
            loads.writeAnnotations(
                    (int) Flags.whole(
                            line, "leases", Integer.toString(loads.series().size()), 1, Integer.MAX_VALUE),
                    console.out());
            return 0;
        }
        List<Supplier<Results>> experiments = switch (name) {
            case "genetic" ->
                List.of(
                        () -> BalancingExperiments.sawant(20 * seeds),
                        () -> BalancingExperiments.day(loads, seeds),
                        () -> BalancingExperiments.decisionTime(loads));
            case "threshold" -> List.of(() -> BalancingExperiments.threshold(loads, seeds));
            case "hill-climbing" -> List.of(() -> TaskExperiments.hillClimbing(seeds));
            case "batch-genetic" -> List.of(() -> TaskExperiments.batch(seeds));
            default -> throw new InputException("expected " + synopsis());
        };
        Path folder = Values.path(line.getOptionValue("out", "."));
        try {
            Files.createDirectories(folder);
            for (Supplier<Results> experiment : experiments) {
                Results results = experiment.get();
                results.print(console.out());
                results.save(folder);
            }
        } catch (IOException e) {
            throw EnvironmentException.cannot("write the results", folder, e);
        }
        console.out()
                .println("The tables and charts are in "
                        + folder.toAbsolutePath().normalize() + ".");
        return 0;
    }
}
