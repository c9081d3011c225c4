package haizea.formats.xml;

import java.nio.file.Path;
import java.util.Map;

/** The {@code <attributes>} with which a file labels the runs that use it. Its other faults are left to those runs. */
public final class FileAttributes {
    private FileAttributes() {}

    public static Map<String, String> ofWorkload(Path file) {
        AttributesXml found = new XmlBinder(file.toString(), warning -> {})
                .streaming(WorkloadXml.RequestXml.class, request -> {})
                .read(file, WorkloadXml.class)
                .attributes;
        return found == null ? Map.of() : found.toMap();
    }

    public static Map<String, String> ofAnnotations(Path file) {
        AttributesXml found = new XmlBinder(file.toString(), warning -> {})
                .streaming(AnnotationsXml.AnnotationXml.class, annotation -> {})
                .read(file, AnnotationsXml.class)
                .attributes;
        return found == null ? Map.of() : found.toMap();
    }
}
