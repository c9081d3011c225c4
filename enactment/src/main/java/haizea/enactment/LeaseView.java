package haizea.enactment;

import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.Stored;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.VmObservation;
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

    static LeaseView of(LeaseVms leaseVms, HostPoller poller, Hypervisor hypervisor, long keptUntil) {
        boolean keeps = leaseVms.isFinished()
                && !leaseVms.isGivenUp
                && leaseVms.vms.stream().anyMatch(Vm::mayHoldWork);
        return new LeaseView(
                leaseVms.vms.stream().map(vm -> machine(vm, poller, hypervisor)).toList(),
                leaseVms.waitsFor,
                keeps ? keptUntil : 0,
                leaseVms.incidents());
    }

    private static Machine machine(Vm vm, HostPoller poller, Hypervisor hypervisor) {
        VmObservation seen = vm.mayBeUp() ? vm.seen : null;
        return new Machine(
                vm.number + 1,
                vm.name,
                vm.mayBeUp() && !poller.isInTouch(vm.host) ? "unreachable" : state(vm),
                vm.phase == Vm.Phase.GONE ? "" : vm.host,
                seen == null ? hypervisor.bookedAddresses(vm.leaseVms.id, vm.number) : seen.addresses(),
                seen == null ? "" : seen.console(),
                seen == null ? "" : seen.consolePassword());
    }

    private static String state(VmObservation seen) {
        return seen.status() == VmObservation.Status.RUNNING && !seen.detail().isEmpty()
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
