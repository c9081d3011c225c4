package haizea.tools.export;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import haizea.formats.text.Values;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** Writes rows. */
public final class Csv {
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d*)?([eE][-+]?\\d+)?");

    private final CsvWriter writer;

    public Csv(Writer out) {
        writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    }

    /** Users' text, with an apostrophe before anything that a spreadsheet would run as a formula. */
    public static String text(String text) {
        String start = text.stripLeading();
        boolean formula = !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0;
        return formula && !NUMBER.matcher(text).matches() ? "'" + text : text;
    }

    public static String number(double value) {
        return Double.isFinite(value) ? Values.plain(value) : "";
    }

    public void row(List<String> cells) {
        writer.writeRecord(cells);
    }

    void row(String... cells) {
        writer.writeRecord(cells);
    }

    public void flush() {
        Uncheck.run(writer::flush);
    }
}
