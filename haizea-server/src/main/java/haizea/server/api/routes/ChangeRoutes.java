package haizea.server.api.routes;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import haizea.formats.text.Times;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.LeaseDetails;
import haizea.server.service.LeaseService;
import haizea.server.service.MachineService;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changing a lease, or ending it. */
public final class ChangeRoutes implements Api.Routes {

    private static final JsonField<String> DURATION =
            JsonField.text("duration", "The new one, or such as +30m or -30m.", String::strip);
    private static final JsonField<When> START =
            JsonField.text("start", "The new one, for a lease that has not begun.", When::nowOrTime);
    private static final JsonField<When> DEADLINE =
            JsonField.text("deadline", "The new one, for a deadline lease.", When::nowOrTime);
    private static final JsonField<Boolean> END = JsonField.flag("end", "End it now, as done.");

    private final LeaseService leases;
    private final LeaseInspector inspector;
    private final @Nullable MachineService machines;
    private final JsonField<Integer> newVms;
    private final ZoneId zone;

    public ChangeRoutes(
            LeaseService leases,
            LeaseInspector inspector,
            @Nullable MachineService machines,
            long mostVms,
            ZoneId zone) {
        this.leases = leases;
        this.inspector = inspector;
        this.machines = machines;
        newVms = JsonField.integer("vms", "The new number.", 1, (int) Math.min(mostVms, Nodes.MAX_COUNT));
        this.zone = zone;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                        "changeLease",
                        "POST leases/{id}",
                        "Changes a lease, or ends it.",
                        LeaseDetails.class,
                        DURATION,
                        START,
                        DEADLINE,
                        newVms,
                        END,
                        SubmissionRoutes.OVERRIDE_LIMITS),
                request -> change(request).thenCompose(id -> inspector.details(request.caller(), id)));
    }

    private CompletableFuture<Integer> change(ApiRequest request) {
        JsonFields fields = request.fields();
        boolean amends = Stream.of(DURATION, START, DEADLINE, newVms).anyMatch(fields::has)
                || fields.isSet(SubmissionRoutes.OVERRIDE_LIMITS);
        if (amends == fields.isSet(END)) {
            throw new InputException("give a new duration, start, deadline or number of VMs; or else end it");
        }
        if (!amends) {
            return leases.end(request.caller(), request.number(1));
        }
        Optional<Integer> vms = fields.find(newVms);
        return leases.change(
                request.caller(),
                request.number(1),
                fields.isSet(SubmissionRoutes.OVERRIDE_LIMITS),
                (was, now) -> was.with(
                        timing(was.timing(), fields, now),
                        vms.map(count -> resized(was, count)).orElse(was.nodes())));
    }

    private Timing timing(Timing was, JsonFields fields, long now) {
        if (fields.has(START) && was.type() != LeaseType.ADVANCE_RESERVATION && was.type() != LeaseType.DEADLINE) {
            throw new InputException("only a reservation or a deadline lease has a start to move");
        }
        if (fields.has(DEADLINE) && was.type() != LeaseType.DEADLINE) {
            throw new InputException("only a deadline lease has a deadline to move");
        }
        return new Timing(
                was.type(),
                was.submit(),
                fields.instant(START, now, zone).orElse(was.start()),
                fields.find(DURATION, text -> duration(text, was.duration())).orElse(was.duration()),
                fields.instant(DEADLINE, now, zone).orElse(was.deadline()));
    }

    private Nodes resized(LeaseRequest was, int vms) {
        if (machines != null && !machines.mayResize(was)) {
            throw new InputException("its VMs are those of its group, so it cannot be resized");
        }
        if (vms == was.nodes().count()) {
            return was.nodes();
        }
        if (was.nodes().sets().size() > 1) {
            throw new InputException("a lease of unlike VMs cannot be resized");
        }
        return Nodes.of(vms, was.nodes().get(0));
    }

    private static long duration(String text, long old) {
        int sign = text.startsWith("+") ? 1 : text.startsWith("-") ? -1 : 0;
        long seconds = sign == 0 ? JsonField.duration(text) : old + sign * JsonField.duration(text.substring(1));
        if (seconds < 1 || seconds > Times.MAX_SECONDS) {
            throw new IllegalArgumentException(seconds < 1 ? "that would leave it no time" : "that is too long");
        }
        return seconds;
    }
}
