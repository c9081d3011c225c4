package haizea.formats.xml;

import haizea.core.lease.Site;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import jakarta.xml.bind.annotation.XmlRootElement;
import org.jspecify.annotations.Nullable;

/** {@code <site>}, in a file of its own or inside a workload. */
@XmlRootElement(name = "site")
public final class SiteXml extends XmlNode {
    /** Haizea needs the list; here the hosts' own resources say it all. */
    static final class ResourceTypesXml extends XmlNode {
        @XmlAttribute
        @Nullable
        String names;
    }

    @XmlElement(name = "resource-types")
    @Nullable
    ResourceTypesXml resourceTypes;

    @XmlElement
    @Nullable
    NodesXml nodes;

    SiteXml() {}

    public Site toSite() {
        try {
            NodesXml hosts = required(nodes, "<nodes>");
            return new Site(
                    hosts.toNodes(),
                    hosts.sets.stream().map(NodesXml.NodeSetXml::toTraits).toList(),
                    null);
        } catch (IllegalArgumentException e) {
            throw problem(String.valueOf(e.getMessage()));
        }
    }
}
