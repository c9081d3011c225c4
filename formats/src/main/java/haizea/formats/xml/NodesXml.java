package haizea.formats.xml;

import haizea.core.hosts.HostTraits;
import haizea.core.lease.Capacity;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code <nodes>}: a lease's VMs or a site's hosts. */
final class NodesXml extends XmlNode {
    static final class NodeSetXml extends XmlNode {
        @XmlAttribute
        @Nullable
        String numnodes;

        /** This and the next three are ours, and only for a site's hosts. */
        @XmlAttribute(name = "data-centre")
        @Nullable
        String dataCentre;

        @XmlAttribute
        @Nullable
        String speed;

        @XmlAttribute
        @Nullable
        String power;

        @XmlAttribute(name = "failure-rate")
        @Nullable
        String failureRate;

        @XmlElement(name = "res", type = ResourceXml.class)
        List<ResourceXml> resources = new ArrayList<>();

        HostTraits toTraits() {
            HostTraits usual = HostTraits.USUAL;
            return new HostTraits(
                    dataCentre == null ? usual.dataCentre() : dataCentre.strip(),
                    speed == null ? usual.speed() : parse("speed", speed, text -> Values.decimal(text, 0.001, 1e12)),
                    power == null ? usual.peakWatts() : parse("power", power, text -> Values.decimal(text, 0, 1e9)),
                    failureRate == null
                            ? 0
                            : parse("failure-rate", failureRate, text -> Values.decimal(text, 0, 3600)));
        }

        NodeSet toNodeSet() {
            Map<String, Long> amounts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (ResourceXml resource : resources) {
                String type = resource.required(resource.type, "a type").strip();
                if (amounts.put(type, resource.total()) != null) {
                    throw resource.problem("the resource " + Words.quote(type) + " is given twice");
                }
            }
            if (amounts.isEmpty()) {
                throw problem("<node-set> needs a <res>");
            }
            long count = parse("numnodes", numnodes, text -> Values.whole(text, 1, Nodes.MAX_COUNT));
            return new NodeSet((int) count, new Capacity(amounts));
        }
    }

    static final class ResourceXml extends XmlNode {
        @XmlAttribute
        @Nullable
        String amount;

        @XmlAttribute
        @Nullable
        String type;

        @XmlElement(name = "instance", type = InstanceXml.class)
        List<InstanceXml> instances = new ArrayList<>();

        long total() {
            long total = instances.isEmpty() ? parse("amount", amount, NodesXml::amount) : 0;
            for (InstanceXml instance : instances) {
                total += instance.parse("amount", instance.amount, NodesXml::amount);
                if (total > Capacity.MAX_AMOUNT) {
                    throw problem("its instances add up to more than " + Capacity.MAX_AMOUNT);
                }
            }
            return total;
        }
    }

    static final class InstanceXml extends XmlNode {
        @XmlAttribute
        @Nullable
        String amount;
    }

    @XmlElement(name = "node-set", type = NodeSetXml.class)
    List<NodeSetXml> sets = new ArrayList<>();

    Nodes toNodes() {
        List<NodeSet> converted = new ArrayList<>();
        for (NodeSetXml set : sets) {
            converted.add(set.toNodeSet());
        }
        try {
            return new Nodes(converted);
        } catch (IllegalArgumentException e) {
            throw problem(String.valueOf(e.getMessage()));
        }
    }

    static long amount(String text) {
        return Values.whole(text, 0, Capacity.MAX_AMOUNT);
    }
}
