package haizea.config.workload;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.core.lease.Site;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.trace.Annotations;
import haizea.formats.trace.Trace;
import haizea.formats.trace.TraceEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * All that a replay is given.
 *
 * @param entries in order of arrival; at one instant, in the order of their files
 * @param notes what was skipped or changed on reading, for the user
 */
public record Workload(Site site, List<TraceEntry> entries, List<String> notes) {
    private static final int INJECTED_ID_OFFSET = 1_000_000;

    public static Workload read(Configuration config, WorkloadFiles files, Consumer<String> warnings) {
        Trace trace = Trace.read(files.trace(), warnings);
        List<TraceEntry> entries = new ArrayList<>(trace.entries());
        List<String> notes = new ArrayList<>(trace.notes());
        if (files.injection() != null) {
            Trace injection = Trace.read(files.injection(), warnings);
            inject(injection, entries);
            injection.notes().forEach(note -> notes.add("injected: " + note));
        }

        entries.sort((a, b) -> Long.compare(a.arrival(), b.arrival()));
        if (files.annotations() != null) {
            notes.add(Annotations.apply(files.annotations(), entries, warnings));
        }
        entries.replaceAll(new Adjustments(config));
        Site site = config.get(Options.RESOURCES).load(config, warnings).orElse(trace.site());
        if (site == null) {
            throw config.problem(
                    Options.RESOURCES,
                    files.trace() + " has no <site>; give [simulation] resources, such as '4 CPU:100 Memory:1024'");
        }
        return new Workload(PlacementOptions.site(config, site), entries, notes);
    }

    private static void inject(Trace injection, List<TraceEntry> entries) {
        Set<Long> taken = new HashSet<>();
        for (TraceEntry entry : entries) {
            if (entry.request().id() >= INJECTED_ID_OFFSET) {
                taken.add((long) entry.request().id());
            }
        }
        for (TraceEntry entry : injection.entries()) {
            long id = (long) entry.request().id() + INJECTED_ID_OFFSET;
            if (id > Integer.MAX_VALUE || taken.contains(id)) {
                throw new InputException(
                        new Place(injection.file(), entry.line()),
                        "the id " + entry.request().id() + " becomes " + id + " when injected, which is "
                                + (id > Integer.MAX_VALUE ? "too large" : "also in the trace"));
            }
            entries.add(entry.withId((int) id));
        }
    }
}
