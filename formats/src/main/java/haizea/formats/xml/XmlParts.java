package haizea.formats.xml;

import static haizea.slottable.Interval.NEVER;

import haizea.core.hosts.HostTraits;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Makes the elements that stand for leases and sites. */
public final class XmlParts {
    private XmlParts() {}

    /** With its start and deadline written by {@code times}, which differ between traces and a server. */
    public static LeaseXml lease(LeaseRequest request, LongFunction<String> times) {
        Timing timing = request.timing();
        LeaseXml xml = new LeaseXml();
        xml.id = Integer.toString(request.id());
        xml.preemptible = Boolean.toString(request.preemptible());
        if (!request.user().chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
            xml.owner = request.user();
        } else if (!request.user().isEmpty()) {
            xml.user = request.user();
        }
        xml.nodes = nodes(request.nodes());
        xml.start = start(timing, times);
        xml.duration = time(span(timing.duration()));
        xml.deadline = timing.deadline() == NEVER ? null : time(times.apply(timing.deadline()));
        xml.software = software(request.image());
        xml.extra = attributes(request.extras());
        return xml;
    }

    public static SiteXml site(Site site) {
        SiteXml xml = new SiteXml();
        xml.resourceTypes = new SiteXml.ResourceTypesXml();
        xml.resourceTypes.names = String.join(" ", site.resources());
        xml.nodes = nodes(site.hosts());
        int host = 0;
        for (NodesXml.NodeSetXml set : xml.nodes.sets) {
            HostTraits traits = site.traits(host);
            if (!traits.equals(HostTraits.USUAL)) {
                set.dataCentre = traits.dataCentre();
                set.speed = Values.plain(traits.speed());
                set.power = Values.plain(traits.peakWatts());
                set.failureRate = Values.plain(traits.failuresPerHour());
            }
            host += site.hosts().sets().get(site.setOf(host)).count();
        }
        return xml;
    }

    public static String span(long seconds) {
        return Times.formatSpan(seconds) + ".00";
    }

    private static StartXml start(Timing timing, LongFunction<String> times) {
        StartXml start = new StartXml();
        if (timing.type() == LeaseType.IMMEDIATE) {
            start.now = new EmptyXml();
        } else if (timing.type() != LeaseType.BEST_EFFORT) {
            start.exact = time(times.apply(timing.start()));
        }
        return start;
    }

    private static NodesXml nodes(Nodes nodes) {
        NodesXml xml = new NodesXml();
        for (NodeSet set : nodes.sets()) {
            NodesXml.NodeSetXml setXml = new NodesXml.NodeSetXml();
            setXml.numnodes = Integer.toString(set.count());
            set.each().amounts().forEach((type, amount) -> {
                NodesXml.ResourceXml resource = new NodesXml.ResourceXml();
                resource.type = type;
                resource.amount = amount.toString();
                setXml.resources.add(resource);
            });
            xml.sets.add(setXml);
        }
        return xml;
    }

    public static SoftwareXml software(@Nullable DiskImage image) {
        SoftwareXml software = new SoftwareXml();
        if (image == null) {
            software.none = new EmptyXml();
        } else {
            software.image = new SoftwareXml.DiskImageXml();
            software.image.id = image.id();
            software.image.size = Long.toString(image.megabytes());
        }
        return software;
    }

    public static @Nullable AttributesXml attributes(Map<String, String> values) {
        if (values.isEmpty()) {
            return null;
        }
        AttributesXml xml = new AttributesXml();
        values.forEach((name, value) -> {
            AttributesXml.Attribute attribute = new AttributesXml.Attribute();
            attribute.name = name;
            attribute.value = value;
            xml.attributes.add(attribute);
        });
        return xml;
    }

    public static TimeXml time(String text) {
        TimeXml time = new TimeXml();
        time.time = text;
        return time;
    }
}
