package haizea.enactment;

import java.util.List;
import java.util.Locale;

/**
 * What has really become of a lease's VMs.
 *
 * @param waitsFor why VMs that should run do not, or empty
 * @param disksKeptUntil 0 unless it has finished and has disks
 */
public record LeaseView(List<Machine> vms, String waitsFor, long disksKeptUntil, List<Stored.Incident> incidents) {
    public static final LeaseView NOTHING = new LeaseView(List.of(), "", 0, List.of());

    /** Text that is not known is empty. */
    public record Machine(
            int number,
            String name,
            String state,
            String host,
            List<String> addresses,
            String console,
            String consolePassword) {}

    static LeaseView of(Tenancy tenancy, Watch watch, long keptUntil) {
        boolean keeps = tenancy.isFinished()
                && !tenancy.isGivenUp
                && tenancy.vms.stream().anyMatch(Vm::mayHoldWork);
        return new LeaseView(
                tenancy.vms.stream().map(vm -> machine(vm, watch)).toList(),
                tenancy.waitsFor,
                keeps ? keptUntil : 0,
                tenancy.incidents());
    }

    private static Machine machine(Vm vm, Watch watch) {
        Sighting seen = vm.mayBeUp() ? vm.seen : null;
        return new Machine(
                vm.number + 1,
                vm.name,
                vm.mayBeUp() && !watch.isInTouch(vm.host) ? "unreachable" : state(vm),
                vm.phase == Vm.Phase.GONE ? "" : vm.host,
                seen == null ? List.of() : seen.addresses(),
                seen == null ? "" : seen.console(),
                seen == null ? "" : seen.consolePassword());
    }

    private static String state(Sighting seen) {
        return seen.status() == Sighting.Status.RUNNING && !seen.detail().isEmpty()
                ? seen.detail()
                : seen.status().name().toLowerCase(Locale.ROOT);
    }

    private static String state(Vm vm) {
        return switch (vm.phase) {
            case AWAY -> vm.saved ? "saved" : vm.hasRun ? "stopped" : "not started";
            case STARTING -> "starting";
            case UP -> vm.seen == null ? "starting" : vm.target.isEmpty() ? state(vm.seen) : "migrating";
            case SAVING -> "saving";
            case STOPPING -> "stopping";
            case POWERED_OFF -> "powered off";
            case KEPT -> "disk kept";
            case GONE -> "gone";
        };
    }
}
