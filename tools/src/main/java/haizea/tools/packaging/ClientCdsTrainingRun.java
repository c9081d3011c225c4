package haizea.tools.packaging;

import haizea.config.Console;
import haizea.tools.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;

/** The clients' part of the {@link CdsTrainingRun}. They have a JVM of their own, as their class path is shorter. */
public final class ClientCdsTrainingRun {
    private ClientCdsTrainingRun() {}

    /** Takes the server's URL. */
    public static void main(String[] arguments) {
        String url = arguments[0];
        for (String start : List.of("now", "best_effort", "+1h", "2100-01-01 12:00", "best_effort", "best_effort")) {
            run("haizea-request-lease", "-s", url, "-t", start, "-d", "1m", "-n", "4", "-i", "image");
        }
        run("haizea-show-lease", "-s", url, "-l", "1");
        run("haizea-cancel-lease", "-s", url, "-l", "1");
        for (String list : List.of("haizea-list-leases", "haizea-show-queue", "haizea-list-hosts")) {
            run(list, "-s", url);
            run(list, "-s", url, "--json");
        }
    }

    /** A failure costs only start-up time, so it must not fail the build. */
    static void run(String... arguments) {
        StringWriter errors = new StringWriter();
        if (Main.run(new Console(new PrintWriter(Writer.nullWriter()), new PrintWriter(errors), false), arguments)
                != 0) {
            System.err.print("Training run: " + errors);
        }
    }
}
