package haizea.config;

import java.io.PrintWriter;

/**
 * Where a command speaks. Both writers may buffer.
 *
 * @param isTerminal whether a person is watching {@code err}
 */
public record Console(PrintWriter out, PrintWriter err, boolean isTerminal) {
    public void warn(String warning) {
        err.println("warning: " + Words.oneLine(warning));
        err.flush();
    }
}
