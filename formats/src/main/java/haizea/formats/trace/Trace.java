package haizea.formats.trace;

import haizea.core.lease.Site;
import haizea.formats.io.InputFiles;
import java.nio.file.Path;
import java.util.ArrayList;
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
        List<TraceEntry> entries = new ArrayList<>();
        Trace rest = scan(file, warnings, entries::add);
        return new Trace(file, entries, rest.site, rest.notes);
    }

    /** Hands the leases over as they are read, and returns the trace without them. */
    public static Trace scan(Path file, Consumer<String> warnings, Consumer<TraceEntry> leases) {
        UsedIds ids = new UsedIds();
        Consumer<TraceEntry> checked = entry -> {
            ids.add(entry);
            leases.accept(entry);
        };
        Trace rest = isSwf(file)
                ? new Trace(
                        file, List.of(), null, SwfReader.scan(file, job -> true, (entry, job) -> checked.accept(entry)))
                : new Trace(file, List.of(), LwfReader.scan(file, warnings, checked), List.of());
        ids.refuseRepeats(file);
        return rest;
    }

    public static boolean isSwf(Path file) {
        String name = InputFiles.lowerCaseName(file);
        return name.endsWith(".swf") || name.endsWith(".swf.gz");
    }
}
