package haizea.server.api;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Slot;
import haizea.enactment.spi.Extras;
import haizea.server.http.Reply;
import haizea.slottable.Interval;
import haizea.slottable.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the page draws: the planned slots and maintenance in a stretch of time. */
final class TimelineRoutes {
    private static final int MOST_DRAWN = 20_000;
    private static final long WEEK = 7 * 86_400;

    private final Services services;

    TimelineRoutes(Services services) {
        this.services = services;
    }

    void addTo(Api api) {
        api.add(
                Operation.of(
                        "GET timeline",
                        "What is planned in a stretch of time. All its times are seconds since 1970.",
                        "Timeline",
                        "from integer Now by default.",
                        "to integer A week later by default."),
                request -> CompletableFuture.supplyAsync(() -> timeline(request.fields())));
    }

    private Reply timeline(Fields fields) {
        long from = fields.whole("from", services.now(), -Interval.HORIZON, Interval.HORIZON);
        long to = fields.whole("to", from + WEEK, from, Interval.HORIZON);
        List<Lease> shown = services.leases()
                .unfinished()
                .filter(lease ->
                        lease.plan().stream().anyMatch(slot -> slot.migrationStart() <= to && from <= slot.end()))
                .limit(MOST_DRAWN + 1)
                .toList();
        return Api.ok(Map.of(
                "now", services.now(),
                "truncated", shown.size() > MOST_DRAWN,
                "leases",
                        shown.stream()
                                .limit(MOST_DRAWN)
                                .map(TimelineRoutes::drawn)
                                .toList(),
                "maintenance",
                        services.maintenance().windows(services.now()).stream()
                                .map(window -> MaintenanceRoutes.json(window, time -> time))
                                .toList()));
    }

    private static Map<String, @Nullable Object> drawn(Lease lease) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("id", lease.id());
        json.put("type", lease.type().label());
        json.put("state", lease.state().label());
        json.put("user", LeaseJson.orNull(lease.request().user()));
        json.put("name", lease.request().extras().get(Extras.NAME));
        json.put("vms", lease.request().nodes().count());
        json.put(
                "slots",
                lease.plan().stream()
                        .map(slot -> drawn(slot, lease.request().nodes()))
                        .toList());
        return json;
    }

    private static Map<String, Object> drawn(Slot slot, Nodes vms) {
        List<List<Long>> hosts = new ArrayList<>();
        int vm = 0;
        for (Run run : slot.placement().runs()) {
            hosts.add(List.of(
                    run.firstHost() + 1L,
                    (long) run.hosts(),
                    (long) run.vmsPerHost(),
                    vms.get(vm).cpu()));
            vm += run.vms();
        }
        return Map.of(
                "hosts",
                hosts,
                "migrate",
                slot.migrationStart(),
                "start",
                slot.start(),
                "run_start",
                slot.runStart(),
                "run_end",
                slot.runEnd(),
                "end",
                slot.end(),
                "ending",
                slot.ending().name().toLowerCase(Locale.ROOT));
    }
}
