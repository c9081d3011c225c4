package haizea.tools.sweep;

import haizea.config.Console;
import haizea.config.multi.SweepRun;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-generate-configs}. */
public final class GenerateConfigsCommand implements Command {
    @Override
    public String synopsis() {
        return "-c FILE -d DIR [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Writes a plain configuration for each run of a multi-configuration.";
    }

    @Override
    public Flags flags() {
        return MultiFlags.flags().value("d", "dir", "DIR", "Where the configurations go.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Path folder = Flags.read(line, "dir", null, Values::path);
        List<SweepRun> runs = MultiFlags.read(line, console).runs();
        new ConfigurationFolder(folder).write(runs);
        console.out().println("Wrote " + Words.count(runs.size(), "configuration") + " to " + folder + ".");
        return 0;
    }
}
