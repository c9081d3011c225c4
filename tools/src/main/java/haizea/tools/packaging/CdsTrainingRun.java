package haizea.tools.packaging;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.formats.text.ExplainedException;
import haizea.server.Server;
import haizea.tools.cli.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Runs the commands once, in the build or on an installation's first use, so that the JVM can archive the classes that
 * they load. That archive takes more than half off their start-up.
 */
public final class CdsTrainingRun {
    private CdsTrainingRun() {}

    /** Takes the folders of the samples, the jars and the archives, and writes into the working directory. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path samples = Path.of(arguments[0]);
        for (String sample : List.of("replay", "batch-log")) {
            ClientCdsTrainingRun.run(
                    "haizea", "-c", samples.resolve(sample + ".conf").toString());
        }
        for (String type : List.of("per-run", "per-lease", "leases", "schedule")) {
            ClientCdsTrainingRun.run("haizea-convert-data", "-t", type, "replay.dat");
        }
        ClientCdsTrainingRun.run(
                "haizea-sweep", "-c", samples.resolve("sweep.conf").toString(), "--vary", "seed=1,2", "--force");
        ClientCdsTrainingRun.run("haizea-report", "results");
        try {
            rehearseServer(Path.of(arguments[1]), Path.of(arguments[2]));
        } catch (ExplainedException e) {
            // The machine may allow no sockets.
            System.err.println("Training run: " + e.getMessage());
        }
        System.exit(0);
    }

    private static void rehearseServer(Path jars, Path archives) throws IOException, InterruptedException {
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
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Console quiet = new Console(nowhere, nowhere, false);
        try (Server server =
                Server.start(Configuration.read(file, quiet::warn), null, quiet, nowhere, Clock.systemUTC())) {
            ProcessBuilder clients = new ProcessBuilder(
                    Jvm.java(),
                    "-XX:ArchiveClassesAtExit=" + archives.resolve("haizea-client.jsa"),
                    "-Xlog:disable",
                    "-cp",
                    jars.resolve("haizea-client.jar").toString(),
                    ClientCdsTrainingRun.class.getName(),
                    server.url().replace("127.0.0.1", "localhost"));
            clients.environment().put("HAIZEA_TOKEN", "rehearsal");
            clients.inheritIO().start().waitFor();
        }
        // Only a second start reads leases from the store.
        Server.start(Configuration.read(file, quiet::warn), null, quiet, nowhere, Clock.systemUTC())
                .close();
    }
}
