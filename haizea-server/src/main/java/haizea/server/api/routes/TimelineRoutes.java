package haizea.server.api.routes;

import haizea.core.lease.Lease;
import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.text.InputException;
import haizea.server.api.Api;
import haizea.server.api.Operation;
import haizea.server.api.answers.Timeline;
import haizea.server.service.LeaseService;
import haizea.server.service.MaintenanceService;
import haizea.slottable.Interval;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the page draws: the planned slots and maintenance in a stretch of time. */
public final class TimelineRoutes implements Api.Routes {

    private static final int MOST_DRAWN = 20_000;
    private static final long WEEK = 7 * 86_400;
    private static final JsonField<Long> FROM =
            JsonField.whole("from", "Now by default.", -Interval.HORIZON, Interval.HORIZON);
    private static final JsonField<Long> TO =
            JsonField.whole("to", "A week later by default.", -Interval.HORIZON, Interval.HORIZON);

    private final LeaseService leases;
    private final MaintenanceService maintenance;
    private final Clock clock;

    public TimelineRoutes(LeaseService leases, MaintenanceService maintenance, Clock clock) {
        this.leases = leases;
        this.maintenance = maintenance;
        this.clock = clock;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                        "getTimeline",
                        "GET timeline",
                        "What is planned in a stretch of time. All its times are seconds since 1970.",
                        Timeline.class,
                        FROM,
                        TO),
                request -> CompletableFuture.supplyAsync(() -> timeline(request.fields())));
    }

    private Timeline timeline(JsonFields fields) {
        long now = clock.instant().getEpochSecond();
        long from = fields.find(FROM).orElse(now);
        long to = fields.find(TO).orElse(from + WEEK);
        if (to < from) {
            throw new InputException("to is " + to + ", which is before " + from);
        }
        List<Lease> shown = leases.unfinished()
                .filter(lease ->
                        lease.plan().stream().anyMatch(slot -> slot.migrationStart() <= to && from <= slot.end()))
                .limit(MOST_DRAWN + 1)
                .toList();
        return new Timeline(
                now,
                shown.size() > MOST_DRAWN,
                shown.stream().limit(MOST_DRAWN).map(Timeline.DrawnLease::of).toList(),
                maintenance.windows(now).stream().map(Timeline.DrawnWindow::of).toList());
    }
}
