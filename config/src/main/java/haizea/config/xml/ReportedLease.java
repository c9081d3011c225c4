package haizea.config.xml;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import org.jspecify.annotations.Nullable;

/** What a server said about a lease, as a client shows it. Text that it did not give is empty. */
public record ReportedLease(
        int id,
        LeaseType type,
        LeaseState state,
        String owner,
        boolean preemptible,
        int vms,
        String requestedStart,
        String deadline,
        long seconds,
        Decision decision) {

    /** When and where it runs or ran, or why it does not. */
    public record Decision(String start, String end, String hosts, String reason, String price) {}

    public static ReportedLease parse(String text) {
        LeaseXml xml = new XmlBinder("the server's answer", warning -> {})
                .ignoringUnknownNames()
                .read(text, LeaseXml.class);
        LeaseRequest request = xml.toRequest(xml.id().orElse(0), 0, time -> 0L);
        DecisionXml decision = requireNonNullElse(xml.decision, new DecisionXml());
        return new ReportedLease(
                request.id(),
                request.type(),
                xml.parse("state", xml.state, number -> LeaseState.numbered(Integer.parseInt(number))),
                request.user(),
                request.preemptible(),
                request.nodes().count(),
                time(xml.start == null ? null : xml.start.exact),
                time(xml.deadline),
                request.timing().duration(),
                new Decision(
                        text(decision.start),
                        text(decision.end),
                        text(decision.hosts),
                        text(decision.reason),
                        text(decision.price)));
    }

    private static String time(@Nullable TimeXml xml) {
        return xml == null ? "" : text(xml.time);
    }

    private static String text(@Nullable String text) {
        return requireNonNullElse(text, "");
    }
}
