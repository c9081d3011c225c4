package haizea.server.api;

import static haizea.slottable.Interval.NEVER;

import haizea.config.options.Options;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.Forecaster;
import haizea.formats.text.Times;
import haizea.formats.text.WallClockTimes;
import haizea.server.access.Caller;
import haizea.server.engine.Enactor;
import haizea.server.engine.Refusal;
import haizea.server.http.Reply;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The site as a whole: its hosts, when it has room, and who has used it. */
final class SiteRoutes {
    private static final int MOST_STARTS = 20;

    private final Services services;

    SiteRoutes(Services services) {
        this.services = services;
    }

    void addTo(Api api) {
        api.add(
                Operation.of("GET whoami", "The caller, and the server's time.", "Caller"),
                request -> CompletableFuture.completedFuture(whoami(request.caller())));
        api.add(
                Operation.of(
                        "GET hosts",
                        "The hosts.",
                        "Hosts",
                        "after integer The last page's next.",
                        "limit integer Up to 1000; 100 by default."),
                request -> CompletableFuture.completedFuture(hosts(request)));
        api.add(
                Operation.of(
                        "GET availability",
                        "The earliest starts for a reservation, and the longest duration from a time.",
                        "Availability",
                        "vms integer 1 by default.",
                        "cpu number Cores for each; 1 by default.",
                        "memory integer MB for each; 1024 by default.",
                        "resources string More for each, such as GPU:1.",
                        "duration string At least this long; a second by default.",
                        "from string Now by default.",
                        "count integer How many starts, up to 20; 3 by default."),
                this::availability);
        api.add(
                Operation.of(
                        "GET usage",
                        "VM-hours by user and period.",
                        "Usage",
                        "from string The first day.",
                        "to string The last day.",
                        "by string day, month (the default), year or total.",
                        "user string Only this user's."),
                request -> CompletableFuture.supplyAsync(() -> usage(request.fields())));
    }

    private Reply whoami(Caller caller) {
        return Api.ok(new TreeMap<>(Map.of(
                "user", caller.user(),
                "admin", caller.isAdmin(),
                "zone", services.zone().getId(),
                "now", WallClockTimes.withOffset(services.now(), services.zone()),
                "mode", services.config().get(Options.MODE).name().toLowerCase(Locale.ROOT))));
    }

    private Reply hosts(ApiRequest request) {
        List<Enactor.Host> hosts = services.enactor().hosts();
        int end = (int) Math.min(hosts.size(), (long) request.after() + request.limit());
        List<Map<String, @Nullable Object>> page = new ArrayList<>();
        for (int number = request.after(); number < end; number++) {
            Enactor.Host host = hosts.get(number);
            Map<String, @Nullable Object> json = new LinkedHashMap<>();
            json.put("id", number + 1);
            json.put("name", host.name());
            json.put("capacity", host.capacity().amounts());
            json.put("foreign", host.condition().foreign().amounts());
            json.put("status", host.condition().status().name().toLowerCase(Locale.ROOT));
            json.put("problem", LeaseJson.orNull(host.problem()));
            page.add(json);
        }
        return Api.ok(Services.page("hosts", page, end < hosts.size() ? Integer.valueOf(end) : null));
    }

    private CompletableFuture<Reply> availability(ApiRequest request) {
        Fields fields = request.fields();
        Nodes vms = Nodes.of(LeaseForm.vms(fields, 1), LeaseForm.each(fields));
        long seconds = fields.find("duration", Fields::duration).orElse(1L);
        int count = (int) fields.whole("count", 3, 1, MOST_STARTS);
        return services.leases().ask(scheduler -> {
            long now = scheduler.now();
            long from = Math.max(
                    now,
                    fields.find("from", text -> LeaseForm.instant(text, now, services.zone()))
                            .orElse(now));
            LeaseRequest shape = LeaseRequest.of(0, Timing.reservation(now, from, seconds), vms, false)
                    .ownedBy(request.caller().user());
            Forecaster forecaster = scheduler.forecast();
            forecaster.objection(shape).ifPresent(objection -> {
                throw new Refusal(
                        Refusal.Kind.NOT_SCHEDULABLE, "no such reservation would be taken: " + objection.text());
            });
            Map<String, @Nullable Object> json = new LinkedHashMap<>();
            json.put("from", services.json().time(from));
            json.put("longest_seconds", bounded(forecaster.longestSeconds(shape)));
            json.put(
                    "starts",
                    forecaster.openings(shape, count).stream()
                            .map(this::opening)
                            .toList());
            return Api.ok(json);
        });
    }

    private Map<String, @Nullable Object> opening(Forecaster.Opening opening) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("start", services.json().time(opening.start()));
        json.put("longest_seconds", bounded(opening.longestSeconds()));
        json.put("preempts", opening.preempts());
        return json;
    }

    private static @Nullable Long bounded(long seconds) {
        return seconds == NEVER ? null : Long.valueOf(seconds);
    }

    private Reply usage(Fields fields) {
        LocalDate from =
                fields.find("from", day -> Times.dateTime(day).toLocalDate()).orElse(LocalDate.MIN);
        LocalDate to =
                fields.find("to", day -> Times.dateTime(day).toLocalDate()).orElse(LocalDate.MAX);
        int length = fields.find("by", by -> switch (by.strip().toLowerCase(Locale.ROOT)) {
                    case "day" -> "2000-01-01".length();
                    case "month" -> "2000-01".length();
                    case "year" -> "2000".length();
                    case "total" -> 0;
                    default -> throw new IllegalArgumentException("expected day, month, year or total");
                })
                .orElse("2000-01".length());
        Optional<String> user = fields.text("user");
        SortedMap<String, SortedMap<String, Long>> sums = new TreeMap<>();
        services.usage()
                .all(services.now())
                .filter(day -> !day.date().isBefore(from)
                        && !day.date().isAfter(to)
                        && user.map(day.user()::equals).orElse(true))
                .forEach(day -> sums.computeIfAbsent(
                                length == 0 ? "total" : day.date().toString().substring(0, length),
                                period -> new TreeMap<>())
                        .merge(day.user(), day.vmSeconds(), Long::sum));
        List<Object> rows = new ArrayList<>();
        sums.forEach((period, users) -> users.forEach((name, seconds) -> rows.add(new TreeMap<>(Map.of(
                "period", period, "user", name, "vm_hours", (double) Math.round((double) seconds / 3.6) / 1000)))));
        return Api.ok(Map.of("usage", rows));
    }
}
