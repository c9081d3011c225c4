package haizea.formats.trace;

import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** Splits a Standard Workload Format file into records of numbers, without making a string of each. */
final class SwfScanner {
    static final int FIELDS = 18;

    private static final int MAX_LINE = 1 << 16;
    private static final long MAX_VALUE = 1_000_000_000_000_000L;

    private final Path file;
    private final Reader reader;
    private final char[] buffer = new char[2 * MAX_LINE];
    private final long[] fields = new long[FIELDS];
    private final int[] starts = new int[FIELDS];
    private int position;
    private int limit;
    private boolean drained;
    private int line;

    SwfScanner(Path file, Reader reader) {
        this.file = file;
        this.reader = reader;
    }

    /** Moves to the next record, past comments and blank lines, and tells whether there is one. */
    boolean next() throws IOException {
        while (fill()) {
            line++;
            int count = scanLine();
            if (count == FIELDS) {
                return true;
            }
            if (count > 0) {
                throw problem("a job has " + FIELDS + " fields, and this line has " + count);
            }
        }
        return false;
    }

    /** Fields count from 1, as in the format's definition. Decimals are dropped. */
    long field(int number) {
        return fields[number - 1];
    }

    /** A field as it is written, decimals and all. */
    String text(int number) {
        int start = starts[number - 1];
        int end = start;
        while (end < limit && !isBlank(buffer[end])) {
            end++;
        }
        return new String(buffer, start, end - start);
    }

    int line() {
        return line;
    }

    InputException problem(String problem) {
        return new InputException(new Place(file, line), problem);
    }

    /** Makes sure that the buffer holds the whole next line. */
    private boolean fill() throws IOException {
        if (!drained && limit - position < MAX_LINE) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
            limit += IOUtils.read(reader, buffer, limit, buffer.length - limit);
            drained = limit < buffer.length;
        }
        return position < limit;
    }

    private int scanLine() {
        int end = position;
        while (end < limit && buffer[end] != '\n' && buffer[end] != '\r') {
            end++;
        }
        if (end - position >= MAX_LINE - 1) {
            throw problem("the line is longer than the limit of " + (MAX_LINE - 2) + " characters");
        }
        int count = 0;
        int at = position;
        while (at < end) {
            if (isBlank(buffer[at])) {
                at++;
            } else if (buffer[at] == ';') {
                break;
            } else {
                at = scanNumber(at, end, count++);
            }
        }
        position = end + (end + 1 < limit && buffer[end] == '\r' && buffer[end + 1] == '\n' ? 2 : 1);
        return count;
    }

    private int scanNumber(int start, int lineEnd, int index) {
        int digits = buffer[start] == '-' ? start + 1 : start;
        int at = digits;
        long value = 0;
        while (at < lineEnd && buffer[at] >= '0' && buffer[at] <= '9' && value < MAX_VALUE) {
            value = value * 10 + (buffer[at++] - '0');
        }
        value = digits > start ? -value : value;
        if (at == digits || (at < lineEnd && !isBlank(buffer[at]))) {
            while (at < lineEnd && !isBlank(buffer[at])) {
                at++;
            }
            value = decimal(new String(buffer, start, at - start), index);
        }
        if (index < FIELDS) {
            fields[index] = value;
            starts[index] = start;
        }
        return at;
    }

    private long decimal(String text, int index) {
        try {
            return (long) Values.decimal(text, -1e300, 1e300);
        } catch (IllegalArgumentException e) {
            throw problem("field " + (index + 1) + " is " + Words.quote(text)
                    + ": expected a number; spaces or tabs part the fields, and a comment begins with ';'");
        }
    }

    private static boolean isBlank(char character) {
        return character <= ' ' || character == '\u00a0';
    }
}
