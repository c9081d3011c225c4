package haizea.formats.xml;

import jakarta.xml.bind.annotation.XmlAttribute;
import org.jspecify.annotations.Nullable;

/** {@code <decision>}: our addition to a lease that a server sends. Its times have offsets. */
final class DecisionXml extends XmlNode {
    @XmlAttribute
    @Nullable
    String start;

    @XmlAttribute
    @Nullable
    String end;

    @XmlAttribute
    @Nullable
    String hosts;

    @XmlAttribute
    @Nullable
    String reason;

    @XmlAttribute(name = "reason-code")
    @Nullable
    String reasonCode;

    @XmlAttribute
    @Nullable
    String price;
}
