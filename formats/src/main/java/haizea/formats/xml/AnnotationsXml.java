package haizea.formats.xml;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Timing;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.Times;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code <lease-annotations>}: changes to the leases of a trace. */
@XmlRootElement(name = "lease-annotations")
public final class AnnotationsXml extends XmlNode {
    /** {@code <lease-annotation>}. Its times count from the lease's arrival. */
    public static final class AnnotationXml extends XmlNode {
        @XmlAttribute
        @Nullable
        public String id;

        @XmlElement
        @Nullable
        public StartXml start;

        @XmlElement
        @Nullable
        public TimeXml deadline;

        @XmlElement
        @Nullable
        public SoftwareXml software;

        @XmlElement
        @Nullable
        public AttributesXml extra;

        public AnnotationXml() {}

        public OptionalInt id() {
            return LeaseXml.id(this, id);
        }

        /** What it does not mention stays as it is. */
        public LeaseRequest applyTo(LeaseRequest request) {
            Timing old = request.timing();
            Function<String, When> fromArrival = text -> When.after(Times.span(text));
            Timing timing = start == null
                    ? old
                    : LeaseSpec.timing(start.toWhen(fromArrival), old.duration(), null, old.submit());
            long end = deadline == null
                    ? old.deadline()
                    : deadline.parse(fromArrival).instant(old.submit());
            Map<String, String> extras = new LinkedHashMap<>(request.extras());
            extras.putAll(extra == null ? Map.of() : extra.toMap());
            return new LeaseRequest(
                    request.id(),
                    end == NEVER ? timing : Timing.byDeadline(old.submit(), timing.start(), old.duration(), end),
                    request.nodes(),
                    request.preemptible(),
                    request.user(),
                    software == null ? request.image() : software.toImage(),
                    extras.isEmpty() ? Map.of() : Collections.unmodifiableMap(extras));
        }
    }

    @XmlElement
    @Nullable
    public AttributesXml attributes;

    @XmlElement(name = "lease-annotation", type = AnnotationXml.class)
    List<AnnotationXml> annotations = new ArrayList<>();

    public AnnotationsXml() {}
}
