package haizea.formats.log;

import haizea.formats.text.Times;
import haizea.formats.text.Words;
import java.io.PrintWriter;
import java.time.LocalDateTime;
import java.util.function.LongFunction;

/** Writes lines such as {@code [2006-11-25 13:00:00.00] VMSCHED Started VMs for lease 1 on nodes [1]}. */
public final class Log {
    private static final String ERASE_LINE = "\r\u001b[K";
    private static final int SOURCE_WIDTH = 7;

    private final PrintWriter out;
    private final LogLevel level;
    private final LongFunction<LocalDateTime> calendar;
    private boolean progressShown;

    /** The writer may buffer: see {@link #flush}. */
    public Log(PrintWriter out, LogLevel level, LongFunction<LocalDateTime> calendar) {
        this.out = out;
        this.level = level;
        this.calendar = calendar;
    }

    public boolean shows(LogLevel wanted) {
        return wanted.compareTo(level) <= 0;
    }

    public String date(long time) {
        return Times.format(calendar.apply(time));
    }

    public synchronized void write(LogLevel wanted, long time, String source, String message) {
        if (shows(wanted)) {
            eraseProgress();
            String padding = " ".repeat(SOURCE_WIDTH - source.length() + 1);
            out.write("[" + date(time) + ".00] " + source + padding + Words.oneLine(message) + "\n");
        }
    }

    /** Shows a line on a terminal until the next one replaces it. */
    public synchronized void progress(String text) {
        out.write(ERASE_LINE + text);
        out.flush();
        progressShown = true;
    }

    public synchronized void flush() {
        eraseProgress();
        out.flush();
    }

    private void eraseProgress() {
        if (progressShown) {
            out.write(ERASE_LINE);
            progressShown = false;
        }
    }
}
