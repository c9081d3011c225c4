package haizea.server.api;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.scheduling.Forecaster;
import haizea.enactment.LeaseView;
import haizea.enactment.spi.Extras;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lease as the API gives it. Times have the server's offset, and what is not known is null. */
public final class LeaseJson {
    private static final String ESTIMATE = "estimate";

    private final ZoneId zone;

    public LeaseJson(ZoneId zone) {
        this.zone = zone;
    }

    @Nullable
    String time(long instant) {
        return instant == NEVER ? null : WallClockTimes.withOffset(instant, zone);
    }

    static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    Map<String, @Nullable Object> of(Lease lease) {
        LeaseRequest request = lease.request();
        Timing timing = request.timing();
        boolean isPlanned = !lease.plan().isEmpty();
        boolean isOver = lease.stage() == Stage.FINISHED;
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("id", lease.id());
        json.put("type", lease.type().label());
        json.put("state", lease.state().label());
        json.put("user", orNull(request.user()));
        json.put("vms", request.nodes().count());
        json.put("preemptible", request.preemptible());
        json.put("seconds", timing.duration());
        json.put(
                "start",
                time(
                        isPlanned
                                ? lease.slot().runStart()
                                : isOver ? lease.progress().firstStart() : NEVER));
        json.put(
                "end",
                time(
                        isPlanned
                                ? lease.plan().get(lease.plan().size() - 1).runEnd()
                                : isOver ? lease.progress().lastEnd() : NEVER));
        json.put(
                "start_is",
                lease.stage() != Stage.PLANNED
                        ? null
                        : lease.type() == LeaseType.BEST_EFFORT || lease.type() == LeaseType.DEADLINE
                                ? ESTIMATE
                                : "promise");
        json.put("hosts", isPlanned ? Words.hostRanges(lease.slot().placement(), ",") : null);
        json.put("reason", orNull(lease.explanation(instant -> WallClockTimes.withOffset(instant, zone))));
        json.put("price", lease.price().total().doubleValue());
        json.put("name", request.extras().get(Extras.NAME));
        json.put(
                "series",
                Optional.ofNullable(request.extras().get(Extras.SERIES))
                        .filter(id -> id.matches("\\d{1,9}"))
                        .map(Integer::valueOf)
                        .orElse(null));
        json.put(
                "requested_start",
                lease.type() == LeaseType.ADVANCE_RESERVATION || lease.type() == LeaseType.DEADLINE
                        ? time(timing.start())
                        : null);
        json.put("submitted", time(timing.submit()));
        json.put("deadline", time(timing.deadline()));
        json.put("image", request.image() == null ? null : request.image().id());
        json.put(
                "node_sets",
                request.nodes().sets().stream()
                        .map(set -> new TreeMap<>(Map.of(
                                "vms", set.count(), "resources", set.each().amounts())))
                        .toList());
        return json;
    }

    Map<String, @Nullable Object> of(Forecaster.Waiting waiting) {
        Map<String, @Nullable Object> json = of(waiting.lease());
        estimate(json, waiting.start());
        json.put("position", waiting.position());
        json.put("waits_for", waiting.reason().text());
        return json;
    }

    Map<String, @Nullable Object> of(Forecaster.Preview preview) {
        Map<String, @Nullable Object> json = of(preview.lease());
        if (preview.lease().stage() == Stage.QUEUED) {
            estimate(json, preview.start());
        }
        json.put("id", null);
        json.put("series", null);
        json.put("preempts", preview.displaced());
        return json;
    }

    private void estimate(Map<String, @Nullable Object> json, long start) {
        json.put("start", time(start));
        json.put("start_is", start == NEVER ? null : ESTIMATE);
    }

    /** Only the owner and admins get the consoles' passwords. The lease's own is that of its first VM. */
    void addDetails(Map<String, @Nullable Object> json, Lease lease, LeaseView view, boolean isOwner) {
        json.put("machines", view.vms().stream().map(vm -> machine(vm, isOwner)).toList());
        json.putIfAbsent(
                "waits_for", lease.stage() == Stage.PLANNED ? lease.whyPlanned().text() : orNull(view.waitsFor()));
        json.put(
                "console_password",
                view.vms().isEmpty() ? null : password(view.vms().get(0), isOwner));
        json.put("disks_kept_until", view.disksKeptUntil() == 0 ? null : time(view.disksKeptUntil()));
        json.put(
                "history",
                Stream.concat(
                                lease.history().entries().stream(),
                                view.incidents().stream()
                                        .map(incident -> new History.Entry(incident.time(), incident.text())))
                        .sorted(Comparator.comparingLong(History.Entry::time))
                        .map(entry -> new TreeMap<>(
                                Map.of("time", WallClockTimes.withOffset(entry.time(), zone), "text", entry.text())))
                        .toList());
    }

    private static Map<String, @Nullable Object> machine(LeaseView.Machine vm, boolean isOwner) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("number", vm.number());
        json.put("name", vm.name());
        json.put("state", vm.state());
        json.put("host", orNull(vm.host()));
        json.put("addresses", vm.addresses());
        json.put("console", orNull(vm.console()));
        json.put("console_password", password(vm, isOwner));
        return json;
    }

    private static @Nullable String password(LeaseView.Machine vm, boolean isOwner) {
        return isOwner ? orNull(vm.consolePassword()) : null;
    }
}
