package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.Forecaster.Waiting;
import haizea.enactment.LeaseView;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One lease, with why it waits, its VMs and its history. */
public record LeaseDetails(
        @JsonUnwrapped LeaseSummary lease,

        @JsonPropertyDescription("In the queue, from 1.") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        Integer position,

        @JsonPropertyDescription("For people.") @Nullable String waitsFor,
        @Nullable ReasonCode waitsForCode,
        List<Machine> machines,

        @JsonPropertyDescription("That of its first VM.") @Nullable
        String consolePassword,

        @Nullable Timestamp disksKeptUntil,
        List<HistoryEntry> history,

        @JsonPropertyDescription("Whether this site's VMs get addresses.")
        boolean expectsAddresses) {
    public record Machine(
            int number,
            String name,
            String state,
            @Nullable String host,
            List<String> addresses,
            @Nullable String console,

            @JsonPropertyDescription("Only for the owner and admins.") @Nullable
            String consolePassword) {
        static Machine of(LeaseView.Machine vm, boolean isOwner) {
            return new Machine(
                    vm.number(),
                    vm.name(),
                    vm.state(),
                    StringUtils.defaultIfEmpty(vm.host(), null),
                    vm.addresses(),
                    StringUtils.defaultIfEmpty(vm.console(), null),
                    isOwner ? StringUtils.defaultIfEmpty(vm.consolePassword(), null) : null);
        }
    }

    public record HistoryEntry(Timestamp time, String text) {}

    /** {@code queued} is null unless the lease is in the queue. */
    public static LeaseDetails of(
            Lease lease,
            @Nullable Waiting queued,
            LeaseView view,
            boolean isOwner,
            boolean expectsAddresses,
            ZoneId zone) {
        List<Machine> machines =
                view.vms().stream().map(vm -> Machine.of(vm, isOwner)).toList();
        Reason wait = queued == null ? waitOutsideTheQueue(lease, view) : queued.reason();
        return new LeaseDetails(
                queued == null
                        ? LeaseSummary.of(lease, zone)
                        : LeaseSummary.of(queued.lease(), queued.start(), true, zone),
                queued == null ? null : Integer.valueOf(queued.position()),
                wait == null ? null : wait.text(),
                wait == null ? null : wait.code(),
                machines,
                machines.isEmpty() ? null : machines.get(0).consolePassword,
                view.disksKeptUntil() == 0 ? null : Timestamp.of(view.disksKeptUntil(), zone),
                history(lease, view, zone),
                expectsAddresses);
    }

    /** A dry run's lease has no VMs and no history. */
    static LeaseDetails ofDryRun(LeaseSummary lease) {
        return new LeaseDetails(lease, null, null, null, List.of(), null, null, List.of(), false);
    }

    private static @Nullable Reason waitOutsideTheQueue(Lease lease, LeaseView view) {
        if (lease.stage() == Stage.PLANNED) {
            return lease.whyPlanned();
        }
        return view.waitsFor().isEmpty() ? null : ReasonCode.HOSTS_NOT_READY.because(view.waitsFor());
    }

    private static List<HistoryEntry> history(Lease lease, LeaseView view, ZoneId zone) {
        return Stream.concat(
                        // Within one second, what happened on the hosts is the cause.
                        view.incidents().stream().map(incident -> new History.Entry(incident.time(), incident.text())),
                        lease.history().entries().stream())
                .sorted(Comparator.comparingLong(History.Entry::time))
                .map(entry -> new HistoryEntry(Timestamp.of(entry.time(), zone), entry.text()))
                .toList();
    }
}
