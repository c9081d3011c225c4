package haizea.tools.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import haizea.config.Console;
import haizea.formats.io.InputFiles;
import haizea.formats.io.WholeFile;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.trace.TraceEntry;
import haizea.formats.trace.WorkloadWriter;
import haizea.tools.cli.Flags;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/** Where a command's XML goes: to the file of {@code --out}, whole or not at all, or else to standard output. */
final class Output {
    private static final int BUFFER_BYTES = 1 << 16;

    private final @Nullable Path file;
    private final Console console;

    Output(CommandLine line, Console console) {
        this.file = line.hasOption("out") ? Values.path(line.getOptionValue("out")) : null;
        this.console = console;
    }

    static Flags declare(Flags flags) {
        return flags.value(
                "o", "out", "FILE", "The file to write, packed if it ends in .gz. Default: standard output.");
    }

    /** Refuses to write over this input, and returns it. */
    Path sparing(Path input) {
        try {
            if (file != null && Files.exists(file) && Files.exists(input) && Files.isSameFile(file, input)) {
                throw new InputException("--out would replace the input " + input + "; give another name");
            }
            return input;
        } catch (IOException e) {
            throw InputException.cannot("read it", input, e);
        }
    }

    /** For what the user is told. It stays out of the XML. */
    PrintWriter report() {
        return file == null ? console.err() : console.out();
    }

    /** Writes and describes a trace. The source hands over its leases, and returns notes for the user. */
    void writeTrace(WorkloadWriter.Heading heading, Function<Consumer<TraceEntry>, List<String>> source) {
        Description description = new Description(null);
        List<String> notes = write(out -> {
            WorkloadWriter writer = new WorkloadWriter(out, heading);
            List<String> sourceNotes = source.apply(entry -> {
                writer.add(entry.request(), entry.realSeconds());
                description.add(entry);
            });
            writer.finish();
            return sourceNotes;
        });
        description.print(report(), heading.site(), notes, false);
    }

    <T> T write(Function<Writer, T> author) {
        if (file == null) {
            T result = author.apply(console.out());
            console.out().println();
            console.out().flush();
            return result;
        }
        try (WholeFile whole = new WholeFile(file).removedOnExit()) {
            T result;
            try (Writer out = writer(file, CloseShieldOutputStream.wrap(whole.stream()))) {
                result = author.apply(out);
                out.write('\n');
            }
            whole.commit();
            return result;
        } catch (IOException e) {
            throw EnvironmentException.cannot("write it", file, e);
        } catch (UncheckedIOException e) {
            throw EnvironmentException.cannot("write it", file, requireNonNull(e.getCause()));
        }
    }

    private static Writer writer(Path file, OutputStream bytes) throws IOException {
        boolean packed = InputFiles.lowerCaseName(file).endsWith(".gz");
        OutputStream buffered =
                new BufferedOutputStream(packed ? new GZIPOutputStream(bytes, BUFFER_BYTES) : bytes, BUFFER_BYTES);
        return new OutputStreamWriter(buffered, UTF_8);
    }
}
