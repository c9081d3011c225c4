package haizea.server.api.routes;

import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import haizea.formats.text.WallClockTimes;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.MaintenanceWindow;
import haizea.server.api.answers.Receipts;
import haizea.server.engine.Enactor;
import haizea.server.service.MachineService;
import haizea.server.service.MaintenanceService;
import haizea.slottable.Interval;
import java.time.Clock;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** {@code maintenance}. */
public final class MaintenanceRoutes implements Api.Routes {

    private static final int LONGEST_REASON = 500;
    private static final JsonField<String> HOSTS = JsonField.text(
                    "hosts", "Numbers, ranges or names, such as 1-4,node7.")
            .required();
    private static final JsonField<When> START =
            JsonField.text("start", "By default, as soon as their leases can leave.", When::nowOrTime);
    private static final JsonField<Long> DURATION =
            JsonField.text("duration", "Without an end by default.", JsonField::duration);
    private static final JsonField<String> REASON = JsonField.text("reason", "For users.");
    private static final JsonField<Boolean> FORCE =
            JsonField.flag("force", "Even if leases fail, end early or lose work.");
    private static final JsonField<Boolean> DRY_RUN = JsonField.flag("dry_run", "Only tell what would happen.");

    private final MaintenanceService maintenance;
    private final @Nullable MachineService machines;
    private final Enactor enactor;
    private final Clock clock;

    public MaintenanceRoutes(
            MaintenanceService maintenance, @Nullable MachineService machines, Enactor enactor, Clock clock) {
        this.maintenance = maintenance;
        this.machines = machines;
        this.enactor = enactor;
        this.clock = clock;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                        "listMaintenance",
                        "GET maintenance",
                        "The windows that have not ended.",
                        MaintenanceWindow.MaintenanceList.class),
                request -> needs().thenApplyAsync(needs -> new MaintenanceWindow.MaintenanceList(
                        maintenance.windows(clock.instant().getEpochSecond()).stream()
                                .map(window -> window(window, true, needs))
                                .toList())));
        api.add(
                Operation.of(
                        "planMaintenance",
                        "POST maintenance",
                        "Takes hosts out of service, unless that would harm a lease. The answer says whether it was made.",
                        MaintenanceWindow.Evacuation.class,
                        HOSTS,
                        START,
                        DURATION,
                        REASON,
                        FORCE,
                        DRY_RUN),
                this::close);
        api.add(
                Operation.of(
                        "endMaintenance", "DELETE maintenance/{id}", "Gives the hosts back.", Receipts.Numbered.class),
                request -> maintenance.open(request.caller(), request.number(1)).thenApply(Receipts.Numbered::new));
    }

    private CompletableFuture<MaintenanceWindow.Evacuation> close(ApiRequest request) {
        JsonFields fields = request.fields();
        BitSet hosts = fields.find(HOSTS, text -> HostSelection.parse(text, enactor.hosts()))
                .orElseThrow();
        String reason = fields.find(REASON).orElse("");
        if (reason.length() > LONGEST_REASON) {
            throw new InputException("a reason has " + LONGEST_REASON + " characters at most");
        }
        MaintenancePlanner.Mode mode = fields.isSet(DRY_RUN)
                ? MaintenancePlanner.Mode.TRIAL
                : fields.isSet(FORCE) ? MaintenancePlanner.Mode.FORCED : MaintenancePlanner.Mode.UNLESS_HARMFUL;
        LongFunction<Maintenance> asked = now -> {
            long start = fields.instant(START, now, clock.getZone()).orElse(now);
            long end = fields.find(DURATION)
                    .filter(seconds -> seconds < WallClockTimes.UNLIMITED)
                    .map(seconds -> start + seconds)
                    .orElse(Interval.HORIZON);
            return new Maintenance(0, hosts, start, end, reason);
        };
        return maintenance
                .close(request.caller(), asked, mode)
                .thenCombine(
                        needs(),
                        (result, needs) -> new MaintenanceWindow.Evacuation(
                                window(result.maintenance(), result.isMade(), needs),
                                result.isMade(),
                                result.effects().stream()
                                        .map(effect -> new MaintenanceWindow.Effect(
                                                effect.lease(), effect.isHarmful(), effect.text()))
                                        .toList()));
    }

    private CompletableFuture<Map<String, Set<Integer>>> needs() {
        return machines == null ? CompletableFuture.completedFuture(Map.of()) : machines.needs();
    }

    private MaintenanceWindow window(Maintenance window, boolean exists, Map<String, Set<Integer>> needs) {
        List<Enactor.Host> hosts = enactor.hosts();
        List<Integer> neededBy = needs.isEmpty()
                ? List.of()
                : window.hosts().stream()
                        .boxed()
                        .flatMap(host -> needs.getOrDefault(hosts.get(host).name(), Set.of()).stream())
                        .distinct()
                        .sorted()
                        .toList();
        return MaintenanceWindow.of(window, exists, neededBy, clock.getZone());
    }
}
