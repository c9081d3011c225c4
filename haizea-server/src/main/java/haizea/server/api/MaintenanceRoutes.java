package haizea.server.api;

import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.formats.text.InputException;
import haizea.formats.text.WallClockTimes;
import haizea.server.engine.Enactor;
import haizea.server.http.Reply;
import haizea.server.service.MachineService;
import haizea.slottable.Interval;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** {@code maintenance}. */
final class MaintenanceRoutes {
    private static final int LONGEST_REASON = 500;

    private final Services services;

    MaintenanceRoutes(Services services) {
        this.services = services;
    }

    void addTo(Api api) {
        api.add(
                Operation.of("GET maintenance", "The windows that have not ended.", "Windows"),
                request -> needs().thenApplyAsync(needs -> Api.ok(Map.of(
                        "maintenance",
                        services.maintenance().windows(services.now()).stream()
                                .map(window -> json(window, needs))
                                .toList()))));
        api.add(
                Operation.of(
                        "POST maintenance",
                        "Takes hosts out of service, unless that would harm a lease. The answer says whether it was made.",
                        "Evacuation",
                        "hosts string Numbers, ranges or names, such as 1-4,node7.",
                        "start string By default, as soon as their leases can leave.",
                        "duration string Without an end by default.",
                        "reason string For users.",
                        "force boolean Even if leases fail, end early or lose work.",
                        "dry_run boolean Only tell what would happen."),
                this::close);
        api.add(
                Operation.of("DELETE maintenance/{id}", "Gives the hosts back.", "Id"),
                request -> services.maintenance()
                        .open(request.caller(), request.number(1))
                        .thenApply(id -> Api.ok(Map.of("id", id))));
    }

    private CompletableFuture<Reply> close(ApiRequest request) {
        Fields fields = request.fields();
        BitSet hosts = fields.get("hosts", services::hosts);
        String reason = fields.text("reason").orElse("");
        if (reason.length() > LONGEST_REASON) {
            throw new InputException("a reason has " + LONGEST_REASON + " characters at most");
        }
        MaintenancePlanner.Mode mode = fields.flag("dry_run")
                ? MaintenancePlanner.Mode.TRIAL
                : fields.flag("force") ? MaintenancePlanner.Mode.FORCED : MaintenancePlanner.Mode.UNLESS_HARMFUL;
        LongFunction<Maintenance> asked = now -> {
            long start = fields.find("start", text -> LeaseForm.instant(text, now, services.zone()))
                    .orElse(now);
            long end = fields.find("duration", Fields::duration)
                    .filter(seconds -> seconds < WallClockTimes.UNLIMITED)
                    .map(seconds -> start + seconds)
                    .orElse(Interval.HORIZON);
            return new Maintenance(0, hosts, start, end, reason);
        };
        return services.maintenance().close(request.caller(), asked, mode).thenCombine(needs(), (result, needs) -> {
            Map<String, @Nullable Object> json = json(result.maintenance(), needs);
            json.put(
                    "id", result.isMade() ? Integer.valueOf(result.maintenance().id()) : null);
            json.put("made", result.isMade());
            json.put(
                    "effects",
                    result.effects().stream()
                            .map(effect -> new TreeMap<>(Map.of(
                                    "lease", effect.lease(), "harmful", effect.isHarmful(), "text", effect.text())))
                            .toList());
            return Api.ok(json);
        });
    }

    private CompletableFuture<Map<String, Set<Integer>>> needs() {
        MachineService machines = services.machines();
        return machines == null ? CompletableFuture.completedFuture(Map.of()) : machines.needs();
    }

    private Map<String, @Nullable Object> json(Maintenance window, Map<String, Set<Integer>> needs) {
        List<Enactor.Host> hosts = services.enactor().hosts();
        Map<String, @Nullable Object> json = json(window, time -> WallClockTimes.withOffset(time, services.zone()));
        json.put(
                "still_needed_by",
                needs.isEmpty()
                        ? List.of()
                        : window.hosts().stream()
                                .mapToObj(host -> needs.get(hosts.get(host).name()))
                                .filter(Objects::nonNull)
                                .flatMap(Set::stream)
                                .distinct()
                                .sorted()
                                .toList());
        return json;
    }

    static Map<String, @Nullable Object> json(Maintenance window, LongFunction<Object> time) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("id", window.id());
        json.put("hosts", window.hosts().stream().map(host -> host + 1).boxed().toList());
        json.put("start", time.apply(window.start()));
        json.put("end", window.end() == Interval.HORIZON ? null : time.apply(window.end()));
        json.put("reason", window.reason());
        return json;
    }
}
