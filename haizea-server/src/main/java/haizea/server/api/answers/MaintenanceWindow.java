package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.slottable.Interval;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record MaintenanceWindow(
        @JsonPropertyDescription("Null if it was not made.") @Nullable
        Integer id,

        List<Integer> hosts,
        Timestamp start,
        @Nullable Timestamp end,
        String reason,

        @JsonPropertyDescription("The leases that still have a VM or a disk on its hosts.")
        List<Integer> stillNeededBy) {
    public record MaintenanceList(List<MaintenanceWindow> maintenance) {}

    /** What came of asking for a window, or would. */
    public record Evacuation(@JsonUnwrapped MaintenanceWindow window, boolean made, List<Effect> effects) {}

    public record Effect(int lease, boolean harmful, String text) {}

    public static MaintenanceWindow of(Maintenance window, boolean exists, List<Integer> neededBy, ZoneId zone) {
        return new MaintenanceWindow(
                exists ? Integer.valueOf(window.id()) : null,
                hostNumbers(window),
                Timestamp.of(window.start(), zone),
                window.end() == Interval.HORIZON ? null : Timestamp.of(window.end(), zone),
                window.reason(),
                neededBy);
    }

    static List<Integer> hostNumbers(Maintenance window) {
        return window.hosts().stream().map(host -> host + 1).boxed().toList();
    }
}
