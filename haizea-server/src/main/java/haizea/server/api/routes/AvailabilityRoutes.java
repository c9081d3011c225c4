package haizea.server.api.routes;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.scheduling.Forecaster;
import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.json.LeaseJson;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.Availability;
import haizea.server.engine.Refusal;
import haizea.server.service.LeaseService;
import java.time.ZoneId;
import java.util.concurrent.CompletableFuture;

/** When the site has room. */
public final class AvailabilityRoutes implements Api.Routes {

    private static final JsonField<Long> DURATION =
            JsonField.text("duration", "At least this long; a second by default.", JsonField::duration);
    private static final JsonField<When> FROM = JsonField.text("from", "Now by default.", When::nowOrTime);
    private static final JsonField<Integer> COUNT =
            JsonField.integer("count", "How many starts.", 1, 20).orElse(3);

    private final LeaseService leases;
    private final ZoneId zone;

    public AvailabilityRoutes(LeaseService leases, ZoneId zone) {
        this.leases = leases;
        this.zone = zone;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                                "getAvailability",
                                "GET availability",
                                "The earliest starts for a reservation, and the longest duration from a time.",
                                Availability.class,
                                DURATION,
                                FROM,
                                COUNT)
                        .including(LeaseJson.likeVmFields()),
                this::availability);
    }

    private CompletableFuture<Availability> availability(ApiRequest request) {
        JsonFields fields = request.fields();
        Nodes vms = LeaseJson.readLikeVms(fields);
        long seconds = fields.find(DURATION).orElse(1L);
        int count = fields.get(COUNT);
        return leases.ask(scheduler -> {
            long now = scheduler.now();
            long from = Math.max(now, fields.instant(FROM, now, zone).orElse(now));
            LeaseRequest shape = LeaseSpec.builder()
                    .nodes(vms)
                    .start(When.at(from))
                    .seconds(seconds)
                    .user(request.caller().user())
                    .build()
                    .toRequest(0, now);
            Forecaster forecaster = scheduler.forecast();
            forecaster.objection(shape).ifPresent(objection -> {
                throw new Refusal(
                        Refusal.Kind.NOT_SCHEDULABLE,
                        objection.code(),
                        "no such reservation would be taken: " + objection.text());
            });
            return Availability.of(from, forecaster.longestSeconds(shape), forecaster.openings(shape, count), zone);
        });
    }
}
