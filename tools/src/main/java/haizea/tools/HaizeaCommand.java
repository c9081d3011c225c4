package haizea.tools;

import haizea.config.Console;
import haizea.config.InputException;
import haizea.config.Values;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.sim.Simulation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code haizea}: runs a configuration. */
final class HaizeaCommand implements Command {
    private static final List<String> DEFAULT_FILES = List.of("/etc/haizea.conf", "~/.haizea/haizea.conf");

    @Override
    public String synopsis() {
        return "[-c FILE]";
    }

    @Override
    public String purpose() {
        return "Replays the workload of a configuration on a simulated clock.";
    }

    @Override
    public Flags flags() {
        return new Flags()
                .value(
                        "c",
                        "conf",
                        "FILE",
                        "The configuration. Default: " + String.join(", then ", DEFAULT_FILES) + ".")
                .toggle("f", "fg", "Stay in the foreground, as a replay always does.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Configuration config = Configuration.read(configurationFile(line), console::warn);
        if (config.get(Options.REAL_CLOCK)) {
            throw config.problem(
                    Options.REAL_CLOCK,
                    "this version does not have 'clock: real' yet; set [simulation] clock: simulated");
        }
        new Simulation(config, console).run();
        return 0;
    }

    static Path configurationFile(CommandLine line) {
        if (line.hasOption("conf")) {
            return Values.path(line.getOptionValue("conf"));
        }
        for (String file : DEFAULT_FILES) {
            if (Files.exists(Values.path(file))) {
                return Values.path(file);
            }
        }
        throw new InputException(
                "give a configuration with -c FILE; there is none at " + String.join(" or ", DEFAULT_FILES));
    }
}
