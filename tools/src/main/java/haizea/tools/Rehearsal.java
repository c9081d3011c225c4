package haizea.tools;

import haizea.config.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the commands once during the build, so that the JVM can archive the classes that they load. That archive takes
 * more than half off their start-up.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes the folder of samples, and writes into the working directory. */
    public static void main(String[] arguments) {
        Path samples = Path.of(arguments[0]);
        for (String sample : List.of("replay", "batch-log")) {
            run("haizea", "-c", samples.resolve(sample + ".conf").toString());
        }
        for (String type : List.of("per-run", "per-lease", "leases", "schedule")) {
            run("haizea-convert-data", "-t", type, "replay.dat");
        }
    }

    private static void run(String... arguments) {
        StringWriter errors = new StringWriter();
        if (Main.run(new Console(new PrintWriter(Writer.nullWriter()), new PrintWriter(errors), false), arguments)
                != 0) {
            throw new IllegalStateException(errors.toString());
        }
    }
}
