package haizea.enactment.vms;

import static haizea.slottable.Interval.NEVER;

import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.disks.DiskLocator;
import haizea.enactment.model.Goal;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.VmObservation;
import haizea.enactment.store.Restoration;
import haizea.formats.log.LogLevel;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * Brings what is believed of a VM in line with the surveys, which always win: a VM is adopted wherever it is found.
 * After a restart it does just what it always does.
 */
public final class Reconciler {
    private final Hypervisor hypervisor;
    private final IncidentLog log;
    private final HostPoller poller;
    private final FailureHandler failureHandler;
    private final DiskLocator locator;
    private final Restoration restoration;

    public Reconciler(
            Hypervisor hypervisor,
            IncidentLog log,
            HostPoller poller,
            FailureHandler failureHandler,
            DiskLocator locator,
            Restoration restoration) {
        this.hypervisor = hypervisor;
        this.log = log;
        this.poller = poller;
        this.failureHandler = failureHandler;
        this.locator = locator;
        this.restoration = restoration;
    }

    /** Tells whether the VM's real state is now known, and it can take an action. */
    public boolean reconcile(Vm vm) {
        vm.duplicates = List.of();
        if (vm.actionsUnderWay > 0 || vm.phase == Vm.Phase.GONE) {
            return vm.actionsUnderWay == 0;
        }
        List<VmObservation> all = poller.observations(vm.name, vm.settledAt);
        if (vm.mayBeUp() && !canTell(vm, all)) {
            return false;
        }
        List<VmObservation> present =
                all.stream().filter(VmObservation::holdsHost).toList();
        vm.seen = null;
        vm.hasLeft = false;
        if (any(all, VmObservation.Status.DELETED)) {
            letGo(vm, "was deleted by its owner");
            return true;
        }
        if (!present.isEmpty()) {
            return vm.mayBeUp() ? present(vm, present) : unexpected(vm, present);
        }
        // A host that it has left since may still report an earlier power-off.
        List<VmObservation> lastWords =
                all.stream().filter(seen -> seen.host().equals(vm.host)).toList();
        if (!restoration.awaitedHosts().isEmpty()) {
            return false;
        }
        if (vm.mayBeUp()) {
            absent(vm, lastWords);
        }
        return locator.locate(vm);
    }

    /** For a VM that may be up. */
    private boolean canTell(Vm vm, List<VmObservation> all) {
        if (poller.host(vm.host).status() == HostCondition.Status.FAILED) {
            vm.mayHaveRun = true;
            vm.phase = Vm.Phase.AWAY;
            vm.saved = false;
            vm.target = "";
            return true;
        }
        vm.isUnwatched |= !poller.isFresh(vm.host, 0);
        if (poller.isGivenUp(vm.host)) {
            // A host that is off the list may be back under another name.
            return !all.isEmpty();
        }
        boolean runs = any(all, VmObservation.Status.RUNNING);
        Predicate<String> isHeard = host -> poller.isFresh(host, vm.settledAt) || (runs && !poller.isInTouch(host));
        return isHeard.test(vm.host) && (vm.target.isEmpty() || isHeard.test(vm.target));
    }

    private static boolean any(List<VmObservation> observations, VmObservation.Status status) {
        return observations.stream().anyMatch(observation -> observation.status() == status);
    }

    private void absent(Vm vm, List<VmObservation> lastWords) {
        Vm.Phase was = vm.phase;

        if (!vm.target.isEmpty() && locator.isCurrentOn(vm, vm.target)) {
            vm.moveTo(vm.target);
        }
        vm.target = "";
        vm.otherEnd = "";
        vm.askedToStopAt = NEVER;
        vm.mayHaveRun |= was != Vm.Phase.UP && !vm.lastStartFailed;
        if (any(lastWords, VmObservation.Status.POWERED_OFF) && was != Vm.Phase.STOPPING) {
            vm.phase = Vm.Phase.POWERED_OFF;
            vm.saved = false;
            vm.hasRun = true;
            log.write(LogLevel.INFO, "Lease #" + vm.leaseVms.id + ": " + vm + " has powered off");
            return;
        }
        vm.phase = Vm.Phase.AWAY;
        vm.saved = was == Vm.Phase.SAVING
                || (was == Vm.Phase.STARTING && vm.saved)
                || (was == Vm.Phase.UP && locator.wasSavedUnseen(vm));
        if (was == Vm.Phase.UP && !vm.saved) {
            vanished(vm, lastWords);
        } else if (was == Vm.Phase.STARTING && vm.goal() == Goal.OFF && !vm.lastStartFailed) {
            log.incident(vm.leaseVms, vm + " was not seen to start on " + vm.host + " before its run ended");
        }
    }

    private void vanished(Vm vm, List<VmObservation> lastWords) {
        if (!hypervisor.isExclusive()) {
            letGo(vm, "was taken off its host by its owner");
        } else if (any(lastWords, VmObservation.Status.HALTED)) {
            failureHandler.interrupted(vm, vm + " was shut down by its host, " + vm.host);

        } else if (vm.isUnwatched) {
            failureHandler.interrupted(vm, vm + " stopped while this server could not see " + vm.host);
        } else {
            failureHandler.crashed(vm);
        }
    }

    private boolean present(Vm vm, List<VmObservation> present) {
        VmObservation here = present.stream()
                .min(Comparator.comparing((VmObservation one) -> one.status() == VmObservation.Status.PAUSED)
                        .thenComparing(one -> !one.host().equals(vm.host)))
                .orElseThrow();
        vm.seen = here;
        if (any(present, VmObservation.Status.BUSY)) {
            return false;
        }
        if (!vm.target.isEmpty()) {
            vm.otherEnd = here.host().equals(vm.host) ? vm.target : vm.host;
        } else if (!here.host().equals(vm.host) && vm.phase == Vm.Phase.UP && hypervisor.isExclusive()) {
            log.incident(vm.leaseVms, vm + " was found on " + here.host() + ", not on " + vm.host + ", and is adopted");
        }
        vm.moveTo(here.host());
        if (present.size() > 1) {
            vm.duplicates =
                    present.stream().filter(other -> !other.equals(here)).toList();
            return false;
        }
        if (here.status() == VmObservation.Status.RUNNING) {
            vm.hasRun = true;
            vm.saved = false;
            vm.phase = vm.phase == Vm.Phase.STOPPING ? vm.phase : Vm.Phase.UP;
        }
        return here.status() != VmObservation.Status.RUNNING || locator.confirm(vm);
    }

    /** The store is older than the VM, a start that was given up has taken effect, or someone else has started it. */
    private boolean unexpected(Vm vm, List<VmObservation> present) {
        String host = present.get(0).host();
        if (!hypervisor.isExclusive() && !(restoration.isRestored() && vm.isUnwatched)) {
            letGo(vm, "was started by someone else, on " + host);
            return true;
        }
        if (vm.phase == Vm.Phase.KEPT) {
            vm.duplicates = present;
            return false;
        }
        if (!host.equals(vm.host)) {
            log.incident(vm.leaseVms, vm + " was found on " + host + ", and is adopted");
            vm.moveTo(host);
        }
        vm.phase = Vm.Phase.STARTING;
        vm.isUnwatched = true;
        return present(vm, present);
    }

    private void letGo(Vm vm, String why) {
        boolean wasAskedToGo = vm.phase == Vm.Phase.STOPPING || vm.leaseVms.isFinished();
        vm.phase = Vm.Phase.GONE;
        vm.saved = false;
        if (!wasAskedToGo) {
            log.incident(vm.leaseVms, vm + " " + why + ", and is no longer part of the lease");
        }
    }
}
