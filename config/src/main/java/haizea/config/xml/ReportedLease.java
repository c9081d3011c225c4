package haizea.config.xml;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import java.util.LinkedHashMap;
import java.util.Map;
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

    /** As the commands print it in JSON. */
    public Map<String, @Nullable Object> fields() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", id);
        fields.put("type", type.label());
        fields.put("state", state.label());
        fields.put("user", owner);
        fields.put("vms", vms);
        fields.put("preemptible", preemptible);
        fields.put("seconds", seconds);
        fields.put("start", decision.start);
        fields.put("end", decision.end);
        fields.put("hosts", decision.hosts);
        fields.put("reason", decision.reason);
        fields.put("price", decision.price.isEmpty() ? 0 : Double.parseDouble(decision.price));
        fields.replaceAll((name, value) -> "".equals(value) ? null : value);
        return fields;
    }

    private static String time(@Nullable TimeXml xml) {
        return xml == null ? "" : text(xml.time);
    }

    private static String text(@Nullable String text) {
        return requireNonNullElse(text, "");
    }
}
