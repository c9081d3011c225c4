package haizea.formats.xml;

import haizea.core.lease.DiskImage;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import org.jspecify.annotations.Nullable;

/** {@code <software>}: a disk image, or none. */
final class SoftwareXml extends XmlNode {
    static final class DiskImageXml extends XmlNode {
        @XmlAttribute
        @Nullable
        String id;

        @XmlAttribute
        @Nullable
        String size;
    }

    @XmlElement
    @Nullable
    EmptyXml none;

    @XmlElement(name = "disk-image")
    @Nullable
    DiskImageXml image;

    @Nullable
    DiskImage toImage() {
        return image == null
                ? null
                : new DiskImage(image.required(image.id, "an id"), image.parse("size", image.size, NodesXml::amount));
    }
}
