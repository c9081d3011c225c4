package haizea.tools.sweep;

import haizea.config.Console;
import haizea.config.multi.ScriptTemplate;
import haizea.config.multi.SweepRun;
import haizea.config.options.Options;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** {@code haizea-generate-scripts}. */
public final class GenerateScriptsCommand implements Command {
    @Override
    public String synopsis() {
        return "-c FILE -d DIR -t TEMPLATE [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Prints a script that runs the configurations which haizea-generate-configs wrote.";
    }

    @Override
    public Flags flags() {
        return MultiFlags.flags()
                .value("d", "confdir", "DIR", "Where the configurations are.")
                .value("t", "template", "NAME", String.join(", ", ScriptTemplate.BUILT_IN) + ", or a file of your own.")
                .toggle("m", "only-missing", "Leave out the runs that have a data file.")
                .values(
                        "x",
                        "exclude",
                        "NAMES",
                        "Leave out these runs or profiles, with commas between; * is any text.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Path folder = Flags.read(line, "confdir", null, Values::path).toAbsolutePath();
        ScriptTemplate template = Flags.read(line, "template", null, GenerateScriptsCommand::template);
        List<SweepRun> all = MultiFlags.read(line, console).runs();
        List<SweepRun> runs = new ArrayList<>(all);
        if (line.hasOption("exclude")) {
            for (String pattern :
                    String.join(",", line.getOptionValues("exclude")).split("\\s*,\\s*", 0)) {
                if (all.stream().noneMatch(run -> matches(run, pattern))) {
                    throw new InputException("--exclude has " + Words.quote(pattern) + ", which is no run or profile");
                }
                runs.removeIf(run -> matches(run, pattern));
            }
        }
        if (line.hasOption("only-missing")) {
            runs.removeIf(run -> Files.exists(run.configuration().get(Options.DATAFILE)));
        }
        String script = template.render(
                runs.stream()
                        .map(run -> new ScriptTemplate.Config(run.name(), run.fileIn(folder)))
                        .toList(),
                Map.of(
                        "etcdir", folder.toString(),
                        "haizea", Installation.launcher("haizea"),
                        "count", Integer.toString(runs.size()),
                        "last", Integer.toString(Math.max(0, runs.size() - 1))));
        if (runs.isEmpty()) {
            console.warn("no run is left, so the script does nothing");
        } else if (!runs.stream().allMatch(run -> Files.exists(run.fileIn(folder)))) {
            console.warn(folder + " lacks some of the configurations; haizea-generate-configs writes them");
        }
        console.out().print(script);
        return 0;
    }

    private static ScriptTemplate template(String name) {
        if (ScriptTemplate.BUILT_IN.contains(name) && !Files.isRegularFile(Path.of(name))) {
            return ScriptTemplate.builtIn(name);
        }
        if (!Files.exists(Values.path(name))) {
            throw new IllegalArgumentException(
                    "no such file; the built-in ones are " + String.join(", ", ScriptTemplate.BUILT_IN));
        }
        return ScriptTemplate.read(Values.path(name));
    }

    private static boolean matches(SweepRun run, String pattern) {
        return FilenameUtils.wildcardMatch(run.name(), pattern, IOCase.INSENSITIVE)
                || pattern.equalsIgnoreCase(
                        run.configuration().get(Options.ATTRIBUTES).get("profile"));
    }
}
