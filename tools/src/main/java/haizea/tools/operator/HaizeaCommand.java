package haizea.tools.operator;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.OpenNebulaOptions;
import haizea.config.options.Options;
import haizea.config.options.ServerOptions;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.SystemZone;
import haizea.opennebula.DryRun;
import haizea.sim.Simulation;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import org.apache.commons.cli.CommandLine;

/** {@code haizea}: runs a configuration. */
public final class HaizeaCommand implements Command {
    @Override
    public String purpose() {
        return "Starts the lease server or, if the configuration's clock is simulated, replays its trace.";
    }

    @Override
    public Flags flags() {
        return ConfigurationFlag.flags()
                .toggle("f", "fg", "Stay in the foreground, as a replay always does.")
                .toggle(null, "check", "Test the configuration and the hosts, and say how to mend each problem.")
                .toggle(null, "stop", "Stop the daemon.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        try {
            if (line.hasOption("stop")) {
                Daemon.stop(ConfigurationFlag.orDefaults(line, console).get(ServerOptions.PID_FILE), console);
                return 0;
            }
            if (Boolean.getBoolean(Daemon.PROPERTY)) {
                // Its starter has already shown the configuration's warnings.
                return new ServerProcess(
                                Configuration.read(Path.of(line.getOptionValue("conf")), warning -> {}), console)
                        .runAsDaemon();
            }
            Configuration config = ConfigurationFlag.required(line, console);
            if (line.hasOption("check")) {
                return SetupReport.print(config, console);
            }
            if (config.get(Options.MODE) == Options.Mode.OPENNEBULA && config.get(OpenNebulaOptions.DRY_RUN)) {
                DryRun.play(config, System.getenv(), Clock.system(SystemZone.get()), console);
                return 0;
            }
            if (config.isReplay()) {
                new Simulation(config, console).run();
                return 0;
            }
            return line.hasOption("fg")
                    ? new ServerProcess(config, console).runInForeground()
                    : Daemon.start(config, console);
        } catch (IOException e) {
            throw new EnvironmentException("cannot " + (line.hasOption("stop") ? "stop" : "start") + " the daemon: "
                    + ExplainedException.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EnvironmentException("interrupted");
        }
    }
}
