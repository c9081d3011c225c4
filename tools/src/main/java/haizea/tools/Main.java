package haizea.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.Console;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.Version;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import org.apache.commons.cli.CommandLine;

/** The entry point of every launcher. The first argument is the command's name. */
public final class Main {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int FAILED = 1;

    private Main() {}

    public static void main(String[] arguments) {
        Console console = new Console(
                writer(FileDescriptor.out), writer(FileDescriptor.err), Boolean.getBoolean("haizea.terminal"));
        System.exit(run(console, arguments));
    }

    public static int run(Console console, String... arguments) {
        String name = arguments.length == 0 ? "haizea" : arguments[0];
        int status = FAILED;
        try {
            status = run(
                    name,
                    Commands.named(name),
                    Arrays.copyOfRange(arguments, Math.min(1, arguments.length), arguments.length),
                    console);
            if (console.out().checkError()) {
                throw new EnvironmentException("cannot write the output");
            }
        } catch (ExplainedException | InvalidPathException e) {
            // A message may quote an argument, and an argument may hold a token.
            console.err()
                    .println(name + ": " + String.valueOf(e.getMessage()).replaceAll("hz_\\p{XDigit}{4,}", "hz_..."));
            status = FAILED;
        } catch (OutOfMemoryError e) {
            console.err().println(name + ": out of memory; allow more with, for example, HAIZEA_JAVA_OPTS=-Xmx8g");
        } finally {
            console.out().flush();
            console.err().flush();
        }
        return status;
    }

    private static int run(String name, Command command, String[] arguments, Console console) {
        Flags flags = command.flags();
        CommandLine line = flags.parse(arguments);
        if (line.hasOption("help")) {
            console.out().println("Usage: " + name + " " + command.synopsis() + "\n\n" + command.purpose() + "\n");
            flags.printHelp(console.out());
            return 0;
        }
        if (line.hasOption("version")) {
            console.out().println(name + " " + Version.current());
            return 0;
        }
        return command.run(line, console);
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8), BUFFER_BYTES));
    }
}
