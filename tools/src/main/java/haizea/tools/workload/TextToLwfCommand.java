package haizea.tools.workload;

import haizea.config.Console;
import haizea.formats.trace.TextLwfReader;
import haizea.formats.trace.WorkloadWriter;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-lwf2xml}: a trace in the old text format, as XML. */
public final class TextToLwfCommand implements Command {
    @Override
    public String synopsis() {
        return "-i TRACE.txt [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Converts a trace with a lease on each line to XML.";
    }

    @Override
    public Flags flags() {
        return Output.declare(new Flags().value("i", "in", "FILE", "The trace in the old text format."));
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Output output = new Output(line, console);
        Path text = output.sparing(WorkloadFlags.path(line, "in"));
        output.writeTrace(
                new WorkloadWriter.Heading(
                        String.valueOf(text.getFileName()), "Made by haizea-lwf2xml", Map.of(), null),
                leases -> TextLwfReader.scan(text, leases));
        return 0;
    }
}
