package haizea.formats.xml;

import haizea.core.lease.DiskImage;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.time.ZoneId;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code <lease>}, in a trace or on its own. */
@XmlRootElement(name = "lease")
public final class LeaseXml extends XmlNode {
    @XmlAttribute
    @Nullable
    String id;

    @XmlAttribute
    @Nullable
    String preemptible;

    @XmlAttribute
    @Nullable
    String state;

    @XmlAttribute(name = "submit-time")
    @Nullable
    String submitTime;

    @XmlAttribute
    @Nullable
    String user;

    /** Ours. Haizea's client takes only a number as {@code user}. */
    @XmlAttribute
    @Nullable
    String owner;

    @XmlElement
    @Nullable
    NodesXml nodes;

    @XmlElement
    @Nullable
    StartXml start;

    @XmlElement
    @Nullable
    TimeXml duration;

    @XmlElement
    @Nullable
    TimeXml deadline;

    @XmlElement
    @Nullable
    SoftwareXml software;

    @XmlElement
    @Nullable
    AttributesXml extra;

    /** Ours, and only from a server. */
    @XmlElement
    @Nullable
    DecisionXml decision;

    LeaseXml() {}

    public OptionalInt id() {
        return id(this, id);
    }

    static OptionalInt id(XmlNode owner, @Nullable String id) {
        return id == null
                ? OptionalInt.empty()
                : OptionalInt.of(owner.parse("id", id, text -> (int) Values.whole(text, 0, Integer.MAX_VALUE)));
    }

    /** With its start and deadline read by {@code times}, which differ between traces and clients. */
    public LeaseSpec toSpec(Function<String, When> times) {
        LeaseSpec.Builder lease =
                LeaseSpec.builder().seconds(required(duration, "a <duration>").parse(LeaseXml::positiveSpan));
        if (start != null) {
            lease.start(start.toWhen(times));
        }
        if (deadline != null) {
            lease.deadline(deadline.parse(times));
        }
        lease.nodes(required(nodes, "<nodes>").toNodes());
        if (preemptible != null) {
            lease.preemptible(parse("preemptible", preemptible, Values::yesOrNo));
        }
        String named = owner == null ? user : owner;
        if (named != null) {
            lease.user(named);
        }
        DiskImage image = software == null ? null : software.toImage();
        if (image != null) {
            lease.image(image.id()).imageMegabytes(image.megabytes());
        }
        if (extra != null) {
            lease.extras(extra.toMap());
        }
        return lease.build();
    }

    /** A lease that a caller has sent as text, with local times in the zone. */
    public static LeaseSpec read(String text, ZoneId zone) {
        return new XmlBinder("lease", warning -> {})
                .read(text.stripLeading(), LeaseXml.class)
                .toSpec(time -> When.time(time).in(zone));
    }

    private static long positiveSpan(String text) {
        long seconds = Times.span(text);
        if (seconds == 0) {
            throw new IllegalArgumentException("a lease lasts at least a second");
        }
        return seconds;
    }
}
