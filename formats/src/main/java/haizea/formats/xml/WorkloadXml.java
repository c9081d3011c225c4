package haizea.formats.xml;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Site;
import haizea.formats.text.Times;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code <lease-workload>}: an LWF trace. */
@XmlRootElement(name = "lease-workload")
public final class WorkloadXml extends XmlNode {
    public static final class RequestsXml extends XmlNode {
        @XmlElement(name = "lease-request", type = RequestXml.class)
        List<RequestXml> requests = new ArrayList<>();
    }

    /** {@code <lease-request>}: a lease with its arrival, and how long it will really run. */
    public static final class RequestXml extends XmlNode {
        @XmlAttribute
        @Nullable
        public String arrival;

        @XmlElement
        @Nullable
        public TimeXml realduration;

        @XmlElement
        @Nullable
        public LeaseXml lease;

        public RequestXml() {}

        public LeaseXml lease() {
            return required(lease, "a <lease>");
        }

        public long arrival() {
            return parse("arrival", arrival, Times::span);
        }

        public long realSeconds() {
            return realduration == null ? NEVER : realduration.parse(Times::span);
        }
    }

    @XmlAttribute
    @Nullable
    public String name;

    @XmlElement
    @Nullable
    public String description;

    @XmlElement
    @Nullable
    public AttributesXml attributes;

    @XmlElement
    @Nullable
    public SiteXml site;

    @XmlElement(name = "lease-requests")
    @Nullable
    RequestsXml requests;

    public WorkloadXml() {}

    /** The site, if the workload has one. */
    public @Nullable Site toSite() {
        required(requests, "<lease-requests>");
        return site == null ? null : site.toSite();
    }
}
