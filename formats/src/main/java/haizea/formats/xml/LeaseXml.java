package haizea.formats.xml;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.LeaseRequest;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.util.Map;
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

    public void giveTo(String newOwner) {
        owner = newOwner;
    }

    public OptionalInt id() {
        return id(this, id);
    }

    static OptionalInt id(XmlNode owner, @Nullable String id) {
        return id == null
                ? OptionalInt.empty()
                : OptionalInt.of(owner.parse("id", id, text -> (int) Values.whole(text, 0, Integer.MAX_VALUE)));
    }

    /** The request, with its start and deadline read by {@code times}, which differ between traces and clients. */
    public LeaseRequest toRequest(int newId, long submit, Function<String, Long> times) {
        long seconds = required(duration, "a <duration>").parse(LeaseXml::positiveSpan);
        return new LeaseRequest(
                newId,
                StartXml.timing(start, deadline, submit, seconds, times),
                required(nodes, "<nodes>").toNodes(),
                preemptible != null && parse("preemptible", preemptible, Values::yesOrNo),
                requireNonNullElse(owner, requireNonNullElse(user, "")).strip(),
                software == null ? null : software.toImage(),
                extra == null ? Map.of() : extra.toMap());
    }

    private static long positiveSpan(String text) {
        long seconds = Times.span(text);
        if (seconds == 0) {
            throw new IllegalArgumentException("a lease lasts at least a second");
        }
        return seconds;
    }
}
