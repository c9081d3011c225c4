package haizea.tools.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.ServerOptions;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.SystemZone;
import haizea.server.Server;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the server in this process until a signal stops it. SIGHUP reloads it. */
final class ServerProcess {
    private final Configuration config;
    private final Console console;
    private @Nullable PidFile pidFile;
    private volatile int exitStatus;

    ServerProcess(Configuration config, Console console) {
        this.config = config;
        this.console = console;
    }

    int runInForeground() {
        return serve(console.err(), () -> {}, server -> Systemd.notifyReady(console));
    }

    int runAsDaemon() {
        Path pidPath = config.get(ServerOptions.PID_FILE);
        try {
            pidFile = PidFile.claim(pidPath);
        } catch (IOException e) {
            throw EnvironmentException.cannot("use the pid file", pidPath, e);
        }
        try {
            LogFile file = new LogFile(config.get(Options.LOGFILE));
            PrintStream log = new PrintStream(file, true, UTF_8);
            return serve(
                    new PrintWriter(new BufferedWriter(new OutputStreamWriter(log, UTF_8))), file::reopen, server -> {
                        System.setErr(log);
                        console.out().println(Daemon.READY + server.url());
                        console.out().flush();
                    });
        } catch (ExplainedException e) {
            releasePidFile();
            throw e;
        }
    }

    private int serve(PrintWriter log, Runnable reopenLog, Consumer<Server> started) {
        // A signal that comes during the start waits for it.
        CompletableFuture<Server> running = new CompletableFuture<>();
        HangupSignal.handle(() -> reload(running.join(), log, reopenLog), console);
        Server server = Server.start(config, Hypervisors.of(config), console, log, Clock.system(SystemZone.get()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            releasePidFile();
            // A stop that was asked for is a success, though the JVM would report the signal.
            Runtime.getRuntime().halt(exitStatus);
        }));
        console.err().flush();
        started.accept(server);
        console.err().flush();
        running.complete(server);
        try {
            server.stopped().join();
        } catch (CompletionException e) {
            exitStatus = 1;
            log.println("The server cannot go on. What it acknowledged is in its store.");
            if (e.getCause() instanceof ExplainedException problem) {
                log.println(problem.getMessage());
            } else {
                e.printStackTrace(log);
            }
            log.flush();
        }
        return exitStatus;
    }

    private static void reload(Server server, PrintWriter log, Runnable reopenLog) {
        try {
            reopenLog.run();
        } catch (ExplainedException e) {
            log.println(e.getMessage());
        }
        server.reload();
    }

    private void releasePidFile() {
        try {
            if (pidFile != null) {
                pidFile.close();
            }
        } catch (IOException e) {
            console.warn("the pid file stays behind: " + ExplainedException.describe(e));
        }
    }
}
