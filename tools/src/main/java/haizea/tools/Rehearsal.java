package haizea.tools;

import haizea.config.Console;
import haizea.config.InputException;
import haizea.config.options.Configuration;
import haizea.server.Server;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Runs the commands once during the build, so that the JVM can archive the classes that they load. That archive takes
 * more than half off their start-up.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes the folder of samples, and writes into the working directory. */
    public static void main(String[] arguments) throws IOException {
        Path samples = Path.of(arguments[0]);
        for (String sample : List.of("replay", "batch-log")) {
            run("haizea", "-c", samples.resolve(sample + ".conf").toString());
        }
        for (String type : List.of("per-run", "per-lease", "leases", "schedule")) {
            run("haizea-convert-data", "-t", type, "replay.dat");
        }
        try {
            rehearseServer();
        } catch (InputException e) {
            System.err.println("Rehearsal: " + e.getMessage());
        }
        System.exit(0);
    }

    private static void rehearseServer() throws IOException {
        FileUtils.deleteDirectory(new File("leases.d"));
        Path file = Files.writeString(Path.of("server.conf"), """
                [general]
                persistence-file: leases
                [simulation]
                resources: 4 CPU:100 Memory:1024
                [server]
                port: 0
                token-file: no-tokens
                journal-size: 1
                """);
        Console quiet = console(Writer.nullWriter());
        try (Server server = Server.start(
                Configuration.read(file, quiet::warn), quiet, quiet.err(), Clock.system(ZoneId.systemDefault()))) {
            String url = server.url().replace("127.0.0.1", "localhost");
            for (String start : List.of(
                    "now", "best_effort", "+1h", "2100-01-01 12:00", "best_effort", "best_effort", "best_effort")) {
                run("haizea-request-lease", "-s", url, "-t", start, "-d", "1m", "-n", "4", "-i", "image");
            }
            run("haizea-cancel-lease", "-s", url, "-l", "1");
            for (String list : List.of("haizea-list-leases", "haizea-show-queue", "haizea-list-hosts")) {
                run(list, "-s", url);
                run(list, "-s", url, "--json");
            }
        }
    }

    private static Console console(Writer errors) {
        return new Console(new PrintWriter(Writer.nullWriter()), new PrintWriter(errors), false);
    }

    /** A failure costs only start-up time, so it must not fail the build: the machine may allow no sockets. */
    private static void run(String... arguments) {
        StringWriter errors = new StringWriter();
        if (Main.run(console(errors), arguments) != 0) {
            System.err.print("Rehearsal: " + errors);
        }
    }
}
