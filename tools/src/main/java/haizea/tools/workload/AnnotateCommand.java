package haizea.tools.workload;

import haizea.config.Console;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import haizea.formats.trace.AnnotationsWriter;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-lwf-annotate}: made-up starts, deadlines, images and rates for the leases of a trace. */
public final class AnnotateCommand implements Command {
    @Override
    public String synopsis() {
        return "-c RECIPE (-i TRACE | -n COUNT) [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Draws an annotation file, which gives a trace's leases starts, deadlines, images or rates.";
    }

    @Override
    public Flags flags() {
        return Output.declare(Recipe.declare(new Flags()))
                .value("i", "in", "FILE", "The trace or SWF log whose leases get one each, by id.")
                .value(
                        "n",
                        "num-annotations",
                        "COUNT",
                        "Instead, make this many for any trace, to apply in order of arrival.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        if (line.hasOption("in") == line.hasOption("num-annotations")) {
            throw new InputException("give either --in or --num-annotations; see --help");
        }
        Output output = new Output(line, console);
        Path file = output.sparing(WorkloadFlags.path(line, "conf"));
        Path trace = line.hasOption("in") ? output.sparing(WorkloadFlags.path(line, "in")) : null;
        long count = Flags.whole(line, "num-annotations", "1", 1, Generator.MAX_LEASES);
        Recipe recipe = new Recipe(file, line, console::warn);
        Terms terms = new Terms(recipe);
        if (terms.isEmpty()) {
            throw new InputException(
                    new Place(file, 0),
                    "there is nothing to draw; give [start-delay], [deadline-stretch], [software] or [user-rate]");
        }
        Map<String, String> attributes = recipe.attributes();
        recipe.warnOfIdleOptions(console::warn);
        List<String> notes = new ArrayList<>();
        long written = output.write(out -> {
            AnnotationsWriter writer = new AnnotationsWriter(out, attributes);
            if (trace == null) {
                for (long i = 0; i < count; i++) {
                    writer.add(OptionalInt.empty(), terms.draw(null));
                }
            } else {
                notes.addAll(Traces.scan(
                                trace,
                                console::warn,
                                entry -> writer.add(
                                        OptionalInt.of(entry.request().id()), terms.draw(entry.request())))
                        .notes());
            }
            return writer.finish();
        });
        terms.notes().forEach(notes::add);
        notes.add("drawn with " + recipe.toRepeat());
        output.report().println(Words.count(written, "annotation"));
        notes.forEach(note -> output.report().println("  " + note));
        return 0;
    }
}
