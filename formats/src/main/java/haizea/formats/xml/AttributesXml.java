package haizea.formats.xml;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Price;
import haizea.core.placement.Workloads;
import haizea.formats.text.Values;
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
            map.put(attribute.required(attribute.name, "a name"), attribute.required(attribute.value, "a value"));
            if (Price.USER_RATE.equals(attribute.name) || Workloads.WORK.equals(attribute.name)) {
                attribute.parse(requireNonNull(attribute.name), attribute.value, text -> Values.decimal(text, 0, 1e15));
            } else if (Workloads.CPU_LOAD.equals(attribute.name)) {
                for (String word : Workloads.loadWords(attribute.required(attribute.value, "a value"))) {
                    attribute.parse(Workloads.CPU_LOAD, word, text -> Values.decimal(text, 0, 1e9));
                }
            }
        }
        return Collections.unmodifiableMap(map);
    }
}
