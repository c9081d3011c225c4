package haizea.config;

import haizea.formats.text.Words;
import java.io.PrintWriter;

/**
 * Where a command speaks. Both writers may buffer.
 *
 * @param isTerminal whether a person is watching {@code err}
 */
public record Console(PrintWriter out, PrintWriter err, boolean isTerminal) {
    public static final String WARNING = "warning: ";

    public void warn(String warning) {
        err.println(WARNING + Words.oneLine(warning));
        err.flush();
    }
}
