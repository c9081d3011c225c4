package haizea.formats.xml;

import haizea.formats.request.Extras;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names with values: a lease's {@code <extra>}, or a workload's {@code <attributes>}. */
final class AttributesXml extends XmlNode {
    static final class Attribute extends XmlNode {
        @XmlAttribute
        @Nullable
        String name;

        @XmlAttribute
        @Nullable
        String value;
    }

    @XmlElement(name = "attr", type = Attribute.class)
    List<Attribute> attributes = new ArrayList<>();

    Map<String, String> toMap() {
        Map<String, String> map = new LinkedHashMap<>();
        for (Attribute attribute : attributes) {
            String name = attribute.required(attribute.name, "a name");
            String value = attribute.required(attribute.value, "a value");
            map.put(name, attribute.parse(name, value, text -> Extras.checked(name, text)));
        }
        return Collections.unmodifiableMap(map);
    }
}
