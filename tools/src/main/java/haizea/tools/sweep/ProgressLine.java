package haizea.tools.sweep;

import haizea.config.Console;
import haizea.config.multi.SweepRun;
import haizea.formats.text.Times;
import haizea.formats.text.Words;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Tells how a sweep is going: in one line on a terminal, and otherwise in a line for each run. */
final class ProgressLine implements AutoCloseable {
    private static final String ERASE_LINE = "\r\u001b[K";

    private final Console console;
    private final int total;
    private final long began = System.nanoTime();
    private final Set<String> warnings = new HashSet<>();
    private final Thread onSignal = new Thread(this::interrupted);
    private boolean isInterrupted;
    private int finished;
    private int failed;

    ProgressLine(Console console, int total) {
        this.console = console;
        this.total = total;
    }

    void begin() {
        Runtime.getRuntime().addShutdownHook(onSignal);
        show();
    }

    private synchronized void interrupted() {
        isInterrupted = true;
        say("Interrupted after " + finished + " of " + total + " runs; the same command goes on from there.");
    }

    @Override
    public synchronized void close() {
        if (!isInterrupted) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        }
    }

    synchronized void finished(SweepRun run, Optional<String> failure) {
        if (isInterrupted) {
            // The runs that are cut off by the exit have not failed.
            return;
        }
        finished++;
        failed += failure.isPresent() ? 1 : 0;
        if (failure.isPresent() || !console.isTerminal()) {
            say("[" + finished + "/" + total + "] " + run.name()
                    + failure.map(why -> " failed: " + why).orElse(""));
        }
        show();
    }

    /** Many runs read the same file, and its warning is given once. */
    synchronized void warn(String warning) {
        if (warnings.add(warning)) {
            say(Console.WARNING + warning);
            show();
        }
    }

    private synchronized void show() {
        if (console.isTerminal()) {
            long seconds = (System.nanoTime() - began) / 1_000_000_000;
            String left = finished == 0
                    ? ""
                    : ", about " + Times.formatSpan(seconds * (total - finished) / finished) + " left";
            String line = finished + " of " + total + " runs finished" + (failed > 0 ? ", " + failed + " failed" : "");
            console.err().print(ERASE_LINE + (finished == total ? "" : line + left));
            console.err().flush();
        }
    }

    synchronized int failed() {
        return failed;
    }

    private void say(String line) {
        console.err().println((console.isTerminal() ? ERASE_LINE : "") + Words.oneLine(line));
        console.err().flush();
    }
}
