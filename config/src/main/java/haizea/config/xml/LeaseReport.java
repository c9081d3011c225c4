package haizea.config.xml;

import static haizea.slottable.Interval.NEVER;

import haizea.config.Times;
import haizea.config.Values;
import haizea.config.WallClockTimes;
import haizea.config.Words;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Progress;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the {@code <lease>} that a server sends about a lease, with times in the server's zone. */
public final class LeaseReport {
    private final ZoneId zone;

    public LeaseReport(ZoneId zone) {
        this.zone = zone;
    }

    public LeaseXml of(Lease lease) {
        LeaseRequest request = lease.request();
        Timing timing = request.timing();
        LeaseXml xml = new LeaseXml();
        xml.id = Integer.toString(lease.id());
        xml.preemptible = request.preemptible() ? "True" : "False";
        xml.state = Integer.toString(lease.state().number());
        xml.submitTime = local(timing.submit());
        if (!request.user().isEmpty()) {
            xml.owner = request.user();
            xml.user = request.user().chars().allMatch(digit -> digit >= '0' && digit <= '9') ? request.user() : null;
        }
        xml.nodes = nodes(request.nodes());
        xml.start = start(timing);
        xml.duration = time(Times.formatSpan(timing.duration()) + ".00");
        xml.deadline = timing.deadline() == NEVER ? null : time(local(timing.deadline()));
        xml.software = software(request.image());
        xml.extra = request.extras().isEmpty() ? null : extras(request.extras());
        xml.decision = decision(lease);
        return xml;
    }

    private StartXml start(Timing timing) {
        StartXml start = new StartXml();
        if (timing.type() == LeaseType.IMMEDIATE) {
            start.now = new EmptyXml();
        } else if (timing.type() != LeaseType.BEST_EFFORT) {
            start.exact = time(local(timing.start()));
        }
        return start;
    }

    private @Nullable DecisionXml decision(Lease lease) {
        DecisionXml decision = new DecisionXml();
        Progress progress = lease.progress();
        if (!lease.plan().isEmpty()) {
            decision.start = withOffset(lease.slot().runStart());
            decision.end = withOffset(lease.plan().get(lease.plan().size() - 1).runEnd());
            decision.hosts = Words.hostRanges(lease.slot().placement(), ",");
        } else if (lease.stage() == Stage.FINISHED && progress.hasRun()) {
            decision.start = withOffset(progress.firstStart());
            decision.end = withOffset(progress.lastEnd());
        }
        Outcome outcome = lease.outcome();
        if (outcome != null && !outcome.reason().isEmpty()) {
            decision.reason = lease.explanation(this::withOffset);
        }
        if (lease.price().total() > 0) {
            decision.price = Values.plain((double) Math.round(lease.price().total() * 10_000) / 10_000);
        }
        return decision.start == null && decision.reason == null && decision.price == null ? null : decision;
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

    private static SoftwareXml software(@Nullable DiskImage image) {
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

    private static AttributesXml extras(Map<String, String> extras) {
        AttributesXml xml = new AttributesXml();
        extras.forEach((name, value) -> {
            AttributesXml.Attribute attribute = new AttributesXml.Attribute();
            attribute.name = name;
            attribute.value = value;
            xml.attributes.add(attribute);
        });
        return xml;
    }

    private static TimeXml time(String text) {
        TimeXml time = new TimeXml();
        time.time = text;
        return time;
    }

    private String local(long instant) {
        LocalDateTime local = WallClockTimes.local(instant, zone);
        boolean comesTwice = zone.getRules().getValidOffsets(local).size() > 1;
        return Times.format(local) + ".00"
                + (comesTwice ? zone.getRules().getOffset(Instant.ofEpochSecond(instant)) : "");
    }

    private String withOffset(long instant) {
        return WallClockTimes.withOffset(instant, zone);
    }
}
