package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Slot;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.formats.request.Extras;
import haizea.slottable.Interval;
import haizea.slottable.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the page draws. Times are seconds since 1970. */
public record Timeline(
        long now,

        @JsonPropertyDescription("Whether there are more leases than it shows.")
        boolean truncated,

        List<DrawnLease> leases,
        List<DrawnWindow> maintenance) {
    public record DrawnLease(
            int id,
            String type,
            String state,
            @Nullable String user,
            @Nullable String name,
            int vms,
            List<DrawnSlot> slots) {
        public static DrawnLease of(Lease lease) {
            LeaseRequest request = lease.request();
            return new DrawnLease(
                    lease.id(),
                    lease.type().label(),
                    lease.state().label(),
                    StringUtils.defaultIfEmpty(request.user(), null),
                    request.extras().get(Extras.NAME),
                    request.nodes().count(),
                    lease.plan().stream()
                            .map(slot -> DrawnSlot.of(slot, request.nodes()))
                            .toList());
        }
    }

    public record DrawnSlot(
            @JsonPropertyDescription("For each range of hosts: the first, how many, the VMs on each, and a VM's CPU.")
            List<List<Long>> hosts,

            long migrate,
            long start,
            long runStart,
            long runEnd,
            long end,
            String ending) {
        static DrawnSlot of(Slot slot, Nodes vms) {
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
            return new DrawnSlot(
                    hosts,
                    slot.migrationStart(),
                    slot.start(),
                    slot.runStart(),
                    slot.runEnd(),
                    slot.end(),
                    slot.ending().name().toLowerCase(Locale.ROOT));
        }
    }

    public record DrawnWindow(
            int id,
            List<Integer> hosts,
            long start,
            @Nullable Long end,
            String reason) {
        public static DrawnWindow of(Maintenance window) {
            return new DrawnWindow(
                    window.id(),
                    MaintenanceWindow.hostNumbers(window),
                    window.start(),
                    window.end() == Interval.HORIZON ? null : Long.valueOf(window.end()),
                    window.reason());
        }
    }
}
