package haizea.formats.trace;

import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import haizea.formats.xml.AnnotationsXml;
import haizea.formats.xml.XmlBinder;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Applies an annotation file to a workload, one annotation at a time: by id, or else in order of arrival. */
public final class Annotations {
    private final List<TraceEntry> entries;
    private final Map<Integer, Integer> positions = new HashMap<>();
    private final BitSet annotated = new BitSet();
    private int read;
    private boolean byId;

    private Annotations(List<TraceEntry> entries) {
        this.entries = entries;
        for (int i = 0; i < entries.size(); i++) {
            positions.put(entries.get(i).request().id(), i);
        }
    }

    /** Changes the entries, which are in order of arrival, and returns a note for the user. */
    public static String apply(Path file, List<TraceEntry> entries, Consumer<String> warnings) {
        Annotations annotations = new Annotations(entries);
        new XmlBinder(file.toString(), warnings)
                .streaming(AnnotationsXml.AnnotationXml.class, annotations::apply)
                .read(file, AnnotationsXml.class);
        int used = annotations.annotated.cardinality();
        return Words.count(used, "lease") + " annotated; " + Words.count(annotations.read - used, "annotation")
                + " matched none";
    }

    private void apply(AnnotationsXml.AnnotationXml annotation) {
        OptionalInt id = annotation.id();
        if (read > 0 && id.isPresent() != byId) {
            throw new InputException(annotation.place(), "either every annotation has an id, or none has");
        }
        byId = id.isPresent();
        int position = byId ? positions.getOrDefault(id.getAsInt(), entries.size()) : read;
        read++;
        if (annotated.get(position)) {
            throw new InputException(annotation.place(), "lease " + id.getAsInt() + " is annotated twice");
        }
        if (position < entries.size()) {
            annotated.set(position);
            TraceEntry entry = entries.get(position);
            entries.set(
                    position, new TraceEntry(annotation.applyTo(entry.request()), entry.realSeconds(), entry.line()));
        }
    }
}
