package haizea.config.trace;

import haizea.config.InputException;
import haizea.config.InputFiles;
import haizea.config.Place;
import haizea.core.lease.Site;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One file's leases, in the file's order.
 *
 * @param notes what its reader skipped or changed, for the user
 */
public record Trace(
        Path file, List<TraceEntry> entries, @Nullable Site site, List<String> notes) {
    /** Chooses the format by the file's name. */
    public static Trace read(Path file, Consumer<String> warnings) {
        String name = InputFiles.lowerCaseName(file);
        Trace trace = name.endsWith(".swf") || name.endsWith(".swf.gz")
                ? SwfReader.read(file)
                : LwfReader.read(file, warnings);
        trace.refuseDuplicateIds();
        return trace;
    }

    private void refuseDuplicateIds() {
        long[] idsAndLines = new long[entries.size()];
        for (int i = 0; i < idsAndLines.length; i++) {
            idsAndLines[i] = (long) entries.get(i).request().id() << Integer.SIZE
                    | entries.get(i).line();
        }
        Arrays.sort(idsAndLines);
        for (int i = 1; i < idsAndLines.length; i++) {
            long id = idsAndLines[i] >> Integer.SIZE;
            if (id == idsAndLines[i - 1] >> Integer.SIZE) {
                throw new InputException(
                        new Place(file, (int) idsAndLines[i]),
                        "the id " + id + " was already used on line " + (int) idsAndLines[i - 1]);
            }
        }
    }
}
