package haizea.formats.trace;

import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import java.nio.file.Path;
import java.util.Arrays;

/** The ids of one file's leases, with their lines, in eight bytes each. */
final class UsedIds {
    private long[] idsAndLines = new long[64];
    private int count;

    void add(TraceEntry entry) {
        if (count == idsAndLines.length) {
            idsAndLines = Arrays.copyOf(idsAndLines, 2 * count);
        }
        idsAndLines[count++] = (long) entry.request().id() << Integer.SIZE | entry.line();
    }

    void refuseRepeats(Path file) {
        Arrays.sort(idsAndLines, 0, count);
        for (int i = 1; i < count; i++) {
            long id = idsAndLines[i] >> Integer.SIZE;
            if (id == idsAndLines[i - 1] >> Integer.SIZE) {
                throw new InputException(
                        new Place(file, (int) idsAndLines[i]),
                        "the id " + id + " was already used on line " + (int) idsAndLines[i - 1]);
            }
        }
    }
}
