package haizea.enactment.disks;

import static java.util.Objects.requireNonNull;

import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.act.Actions;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.model.Goal;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.store.Restoration;
import haizea.formats.log.LogLevel;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a VM's disk by what the hosts' storage shows, which counts for more than what the store remembers. */
public final class DiskLocator {
    private final IncidentLog log;
    private final HostPoller poller;
    private final Actions actions;
    private final Restoration restoration;
    private final @Nullable Disks disks;

    public DiskLocator(
            Hypervisor hypervisor, IncidentLog log, HostPoller poller, Actions actions, Restoration restoration) {
        this.log = log;
        this.poller = poller;
        this.actions = actions;
        this.restoration = restoration;
        disks = hypervisor.disks().orElse(null);
    }

    /** Those that were seen since its last action. */
    Stream<DiskCopy> copies(Vm vm) {
        return poller.copies(vm.name).stream().filter(copy -> poller.isFresh(copy.host(), vm.settledAt));
    }

    private Stream<DiskCopy> currentCopies(Vm vm) {
        return copies(vm).filter(copy -> copy.isCurrent() && !vm.lostOn.contains(copy.host()));
    }

    /** Whether the host's storage is where the VM has its disk. */
    boolean isHome(Vm vm, String host) {
        return vm.phase != Vm.Phase.GONE
                && !vm.host.isEmpty()
                && (vm.host.equals(host) || (disks != null && disks.areShared(vm.host, host)));
    }

    boolean isAtHome(Vm vm) {
        return currentCopies(vm).anyMatch(copy -> isHome(vm, copy.host()));
    }

    public boolean isCurrentOn(Vm vm, String host) {
        return currentCopies(vm).anyMatch(copy -> copy.host().equals(host));
    }

    /** Whether it was saved after the backup that this server began on was taken. */
    public boolean wasSavedUnseen(Vm vm) {
        return restoration.isRestored()
                && vm.isUnwatched
                && vm.goal() != Goal.OFF
                && currentCopies(vm).anyMatch(DiskCopy::hasMemory);
    }

    /** Whether no other copy is in the way of sending the VM's disk there. */
    public boolean maySendTo(Vm vm, String host) {
        return isClear(vm, host, copy -> copy.state() == DiskCopy.State.OUTDATED || isHome(vm, host));
    }

    public boolean mayStartOn(Vm vm, String host) {
        return isClear(vm, host, copy -> isHome(vm, host) && (copy.isCurrent() || vm.hasRun));
    }

    private boolean isClear(Vm vm, String host, Predicate<DiskCopy> isHarmless) {
        return !vm.lostOn.contains(host)
                && poller.copies(vm.name).stream()
                        .filter(copy -> copy.host().equals(host))
                        .allMatch(isHarmless);
    }

    /** For a VM that runs: its copy is the current one. Tells whether the marks say so, or never will. */
    public boolean confirm(Vm vm) {
        String host = vm.host;
        boolean isDue = !vm.otherEnd.isEmpty()
                || copies(vm).anyMatch(copy -> copy.host().equals(host) && !copy.isCurrent());
        if (disks == null || !isDue || vm.failures >= FailureHandler.MOST_TRIES) {
            return true;
        }
        if (actions.isReady(vm)) {
            String otherEnd = poller.isInTouch(vm.otherEnd) ? vm.otherEnd : null;
            vm.otherEnd = "";
            actions.begin(
                    Actions.Kind.TIDY,
                    host,
                    vm,
                    () -> requireNonNull(disks).confirm(vm.name, host, otherEnd),
                    (failure, millis) -> {});
        }
        return false;
    }

    /** For a VM on no host. Tells whether it is known where its disk is, or that it has none. */
    public boolean locate(Vm vm) {
        if (disks == null || (poller.copies(vm.name).isEmpty() && vm.host.isEmpty())) {
            return true;
        }
        boolean hasFailed = !vm.host.isEmpty() && poller.host(vm.host).status() == HostCondition.Status.FAILED;
        boolean isAtHome = !hasFailed && isAtHome(vm);
        if (!isAtHome && !hasFailed && isTakenToBeAtHome(vm)) {
            return !poller.isInTouch(vm.host) || poller.isFresh(vm.host, vm.settledAt);
        }
        DiskCopy found = isAtHome ? null : currentCopies(vm).findFirst().orElse(null);
        if (found != null) {
            log.write(LogLevel.INFO, "Lease #" + vm.leaseVms.id + ": the disk of " + vm + " is on " + found.host());
            vm.moveTo(found.host());
        } else if (!isAtHome) {
            return missing(vm, hasFailed);
        }
        vm.mayHaveRun = true;
        vm.saved |= vm.phase == Vm.Phase.AWAY && wasSavedUnseen(vm);
        return true;
    }

    /** While its host's disks cannot be seen, unless that host is silent and the store may be older than a move. */
    private boolean isTakenToBeAtHome(Vm vm) {
        return !vm.host.isEmpty()
                && !poller.knowsDisks(vm.host, vm.settledAt)
                && (poller.isInTouch(vm.host) || !restoration.isRestored() || !vm.isUnwatched);
    }

    private boolean missing(Vm vm, boolean hostHasFailed) {
        if (!hostHasFailed) {
            boolean hasOneSomewhere = vm.hasRun || !poller.copies(vm.name).isEmpty();
            return !hasOneSomewhere
                    || (!vm.host.isEmpty() && !poller.isInTouch(vm.host))
                    || poller.knowsAllDisks(vm.settledAt, false);
        }
        if (!poller.knowsAllDisks(vm.settledAt, true)
                || poller.reportedHosts().stream().noneMatch(poller::isInTouch)) {
            return false;
        }
        // A kept disk waits for the repair.
        if (!vm.leaseVms.isFinished()) {
            log.incident(
                    vm.leaseVms,
                    "the disk of " + vm + " stays on " + vm.host + ", which is marked as failed, as " + vm.name
                            + "; it gets a new one");
            vm.lostOn.add(vm.host);
            vm.host = "";
            vm.hasRun = false;
            vm.mayHaveRun = false;
            vm.saved = false;
        }
        return true;
    }
}
