package haizea.formats.trace;

import haizea.core.lease.DiskImage;
import haizea.formats.xml.AnnotationsXml;
import haizea.formats.xml.StartXml;
import haizea.formats.xml.TimeXml;
import haizea.formats.xml.XmlParts;
import haizea.formats.xml.XmlPrinter;
import java.io.Writer;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes an annotation file, one annotation at a time. */
public final class AnnotationsWriter {
    /** What is absent stays as the lease has it. The times are seconds from its arrival. */
    public record Annotation(
            OptionalLong start,
            OptionalLong deadline,
            @Nullable DiskImage image,
            Map<String, String> extras) {}

    private final XmlPrinter printer;
    private long count;

    public AnnotationsWriter(Writer out, Map<String, String> attributes) {
        AnnotationsXml annotations = new AnnotationsXml();
        annotations.attributes = XmlParts.attributes(attributes);
        printer = new XmlPrinter(out);
        printer.open("lease-annotations", annotations);
    }

    public void add(OptionalInt id, Annotation annotation) {
        AnnotationsXml.AnnotationXml xml = new AnnotationsXml.AnnotationXml();
        xml.id = id.isPresent() ? Integer.toString(id.getAsInt()) : null;
        if (annotation.start.isPresent()) {
            xml.start = new StartXml();
            xml.start.exact = fromArrival(annotation.start.getAsLong());
        }
        xml.deadline = annotation.deadline.isPresent() ? fromArrival(annotation.deadline.getAsLong()) : null;
        xml.software = annotation.image == null ? null : XmlParts.software(annotation.image);
        xml.extra = XmlParts.attributes(annotation.extras);
        printer.print("lease-annotation", xml);
        count++;
    }

    /** Returns how many were written. */
    public long finish() {
        printer.finish();
        return count;
    }

    private static TimeXml fromArrival(long seconds) {
        return XmlParts.time("+" + XmlParts.span(seconds));
    }
}
