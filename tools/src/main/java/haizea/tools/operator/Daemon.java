package haizea.tools.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.tools.cli.Jvm;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts the server as a process of its own, and stops it. */
final class Daemon {
    /** Tells the new process that it is the daemon. */
    static final String PROPERTY = "haizea.daemon";

    /** How the daemon's last line to its starter begins. */
    static final String READY = "ready ";

    private static final long STOP_SECONDS = 60;

    private Daemon() {}

    /** Returns when the server answers, or has failed to start. What it says until then is passed on. */
    static int start(Configuration config, Console console) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        // In a session of its own, it survives the terminal and what is typed there.
        command.add(Files.isExecutable(Path.of("/usr/bin/setsid")) ? "/usr/bin/setsid" : "nohup");
        command.addAll(Jvm.commandLine(
                List.of("-D" + PROPERTY + "=true"),
                "haizea",
                "--conf",
                config.file().toString()));
        Process daemon = new ProcessBuilder(command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .start();
        try (BufferedReader said = daemon.inputReader(UTF_8)) {
            for (String line = said.readLine(); line != null; line = said.readLine()) {
                if (line.startsWith(READY)) {
                    console.out()
                            .println("Started Haizea daemon with pid " + daemon.pid() + ", at "
                                    + line.substring(READY.length()));
                    console.out().println("Its log is " + config.get(Options.LOGFILE));
                    return 0;
                }
                console.err().println(line);
            }
        }
        return Math.max(1, daemon.waitFor());
    }

    static void stop(Path pidFile, Console console) throws IOException, InterruptedException {
        ProcessHandle daemon = PidFile.holder(pidFile)
                .orElseThrow(() -> new InputException("no daemon is running, going by " + pidFile));
        if (!daemon.destroy()) {
            throw new EnvironmentException("process " + daemon.pid() + " cannot be signalled; is it another user's?");
        }
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(STOP_SECONDS);
        while (PidFile.holder(pidFile).isPresent()) {
            if (System.nanoTime() > deadline) {
                throw new EnvironmentException(
                        "process " + daemon.pid() + " was told to stop, but still runs after " + STOP_SECONDS + " s");
            }
            Thread.sleep(20);
        }
        console.out().println("Stopped the Haizea daemon with pid " + daemon.pid());
    }
}
