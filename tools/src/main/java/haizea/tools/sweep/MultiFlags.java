package haizea.tools.sweep;

import haizea.config.Console;
import haizea.config.multi.MultiConfiguration;
import haizea.config.multi.Recipes;
import haizea.config.multi.Variation;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.tools.cli.Flags;
import haizea.tools.workload.GenerateCommand;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.cli.CommandLine;

/** The flags that say which runs are meant. */
final class MultiFlags {
    private MultiFlags() {}

    static Flags flags() {
        return new Flags()
                .value("c", "conf", "FILE", "The multi-configuration, or a plain one to vary.")
                .values(
                        null,
                        "vary",
                        "NAME=VALUES",
                        "Vary an option, as in seed=1..10 or load=0.6,0.8. May be repeated.")
                .value(null, "datadir", "DIR", "Where the results go. Default: the file's datadir, or else results.");
    }

    static Path file(CommandLine line) {
        return Flags.read(line, "conf", null, Values::path);
    }

    static MultiConfiguration read(CommandLine line, Console console) {
        List<Variation> variations = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (String text : line.hasOption("vary") ? line.getOptionValues("vary") : new String[0]) {
            String[] parts = text.split("[=:]", 2);
            if (parts.length < 2) {
                throw new InputException("--vary is " + Words.quote(text) + ": expected such as seed=1..10");
            }
            Variation variation = Variation.parse(parts[0], parts[1], new Place("--vary", 0));
            if (!names.add(variation.name())) {
                throw new InputException("--vary has " + variation.name() + " twice; give its values in one list");
            }
            variations.add(variation);
        }
        Path folder = line.hasOption("datadir") ? Flags.read(line, "datadir", null, Values::path) : null;
        return new MultiConfiguration(file(line), variations, folder, generator(console), console::warn);
    }

    private static Recipes.Generator generator(Console console) {
        Console quiet = new Console(new PrintWriter(Writer.nullWriter()), console.err(), false);
        return (recipe, seed, trace) -> {
            List<String> arguments = new ArrayList<>(List.of("--conf=" + recipe, "--out=" + trace));
            seed.ifPresent(value -> arguments.add("--seed=" + value));
            new GenerateCommand().call(quiet, arguments);
        };
    }
}
