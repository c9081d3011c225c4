package haizea.tools.workload;

import haizea.config.Console;
import haizea.core.lease.Site;
import haizea.formats.trace.WorkloadWriter;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-lwf-generate}: a made-up trace. */
public final class GenerateCommand implements Command {
    @Override
    public String synopsis() {
        return "-c RECIPE [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Draws a trace of reservations, deadline leases or best-effort leases.";
    }

    @Override
    public Flags flags() {
        return Output.declare(Recipe.declare(new Flags()));
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Output output = new Output(line, console);
        Path file = output.sparing(WorkloadFlags.path(line, "conf"));
        Recipe recipe = new Recipe(file, line, console::warn);
        Site site = recipe.section(Recipe.GENERAL)
                .find(
                        "site",
                        text -> WorkloadFlags.site(text, path -> output.sparing(recipe.inputFile(path)), console::warn))
                .orElse(null);
        Generator generator = new Generator(recipe, site);
        WorkloadWriter.Heading heading = new WorkloadWriter.Heading(
                String.valueOf(file.getFileName()),
                "Made by haizea-lwf-generate " + recipe.toRepeat(),
                recipe.attributes(),
                site);
        recipe.warnOfIdleOptions(console::warn);
        output.writeTrace(heading, leases -> {
            List<String> notes = new ArrayList<>(generator.generate(leases));
            notes.add("drawn with " + recipe.toRepeat());
            return notes;
        });
        return 0;
    }
}
