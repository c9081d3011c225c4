package haizea.enactment.vms;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.LiveMove;
import haizea.core.lease.Stage;
import haizea.enactment.act.Actions;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.disks.DiskLocator;
import haizea.enactment.disks.DiskMover;
import haizea.enactment.model.Goal;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Timeouts;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.observe.Occupancy;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.enactment.spi.VmObservation;
import haizea.formats.log.LogLevel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Takes one lease's VMs a step toward what the plan wants of them now. It never looks at how the plan got there. */
public final class VmController {
    private static final long LATE_SECONDS = 3;
    private static final long UNPAUSE_MILLIS = 5000;

    private final Hypervisor hypervisor;
    private final SchedulerPort port;
    private final SupervisorClock clock;
    private final SupervisorExecutors executors;
    private final IncidentLog log;
    private final Actions actions;
    private final FailureHandler failureHandler;
    private final HostRegistry registry;
    private final HostPoller poller;
    private final DiskLocator locator;
    private final DiskMover mover;
    private final Starter starter;
    private final Stopper stopper;
    private final StartGate gate;

    public VmController(
            Hypervisor hypervisor,
            SchedulerPort port,
            Timeouts timeouts,
            SupervisorClock clock,
            SupervisorExecutors executors,
            IncidentLog log,
            HostPoller poller,
            Actions actions,
            HostRegistry registry,
            DiskLocator locator,
            DiskMover mover,
            Supplier<String> passwords) {
        this.hypervisor = hypervisor;
        this.port = port;
        this.clock = clock;
        this.executors = executors;
        this.log = log;
        this.poller = poller;
        this.actions = actions;
        this.registry = registry;
        this.locator = locator;
        this.mover = mover;
        failureHandler = new FailureHandler(port, timeouts, clock, executors, log, registry);
        starter = new Starter(hypervisor, log, poller, actions, failureHandler, registry, mover, passwords);
        stopper = new Stopper(hypervisor, timeouts, clock, log, poller, actions, failureHandler, registry);
        gate = new StartGate(
                hypervisor, timeouts, clock, log, poller, failureHandler, registry, starter, stopper, mover);
    }

    public void steer(LeaseVms leaseVms, Occupancy occupancy) {
        if (!leaseVms.hasLease()) {
            return;
        }
        List<Vm> ready = new ArrayList<>();
        for (Vm vm : leaseVms.vms) {
            if (leaseVms.consultations > 0 || !actions.isReady(vm)) {
                continue;
            }
            if (!vm.isKnown) {
                stopper.hurry(vm);
            } else if (vm.mayBeUp()) {
                steerPresent(vm, requireNonNull(vm.seen), occupancy);
            } else if (prepare(vm)) {
                ready.add(vm);
            }
        }
        if (leaseVms.consultations > 0) {
            return;
        }
        if (leaseVms.goal() == Goal.RUNNING) {
            gate.admit(
                    leaseVms,
                    leaseVms.members().stream()
                            .filter(vm -> vm.phase == Vm.Phase.AWAY)
                            .toList(),
                    ready,
                    occupancy);
            reportLateness(leaseVms);
            confirmRun(leaseVms);
        } else {
            leaseVms.vms.forEach(vm -> vm.isInterrupted = false);
            leaseVms.waitingSince = NEVER;
            leaseVms.waitsFor = "";
        }
        if (leaseVms.lease().stage() == Stage.PLANNED) {
            starter.sendImage(leaseVms);
        }
        failureHandler.endIfAllEnded(leaseVms);
    }

    /** For a VM on no host. Tells whether it should start, and has all that it needs. */
    private boolean prepare(Vm vm) {
        Goal goal = vm.goal();
        // A lease that starts over begins with all its VMs.
        if (vm.phase == Vm.Phase.POWERED_OFF
                && (vm.wantsReboot || (goal == Goal.OFF && vm.leaseVms.lease().stage() == Stage.QUEUED))) {
            vm.phase = Vm.Phase.AWAY;
        }
        vm.wantsReboot = false;
        vm.saved &= goal != Goal.OFF;
        if (vm.phase != Vm.Phase.AWAY || vm.leaseVms.isFinished() || !vm.isMember()) {
            return false;
        }
        if (goal != Goal.RUNNING && vm.leaseVms.lease().stage() != Stage.MIGRATING) {
            if (!vm.leaseVms.lease().stage().occupiesHosts()) {
                mover.evacuate(vm);
            }
            return false;
        }
        if (mover.hasLostItsOrigin(vm)) {
            failureHandler.fail(vm.leaseVms, "the disk that " + vm + " should start from is no longer kept");
            return false;
        }
        return starter.bringDisk(vm) && goal == Goal.RUNNING && locator.mayStartOn(vm, starter.plannedHost(vm));
    }

    private void steerPresent(Vm vm, VmObservation seen, Occupancy occupancy) {
        Goal goal = vm.goal();
        if (seen.status() == VmObservation.Status.BROKEN) {
            stopper.mend(vm, seen.detail());
        } else if (goal == Goal.OFF || vm.phase == Vm.Phase.STOPPING) {
            stopper.shutDown(vm);
        } else if (goal == Goal.SAVED) {
            stopper.save(vm);
        } else if (!starter.plannedHost(vm).equals(vm.host)) {
            move(vm, occupancy);
        } else if (seen.status() == VmObservation.Status.PAUSED) {
            unpause(vm);
        } else {
            vm.wantsLiveMove = false;
            vm.askedToStay = false;
            vm.isUnwatched = false;
            rebootIfWanted(vm);
        }
    }

    /** A host pauses a guest whose disk is full, and will again until there is room. */
    private void unpause(Vm vm) {
        if (vm.phase != Vm.Phase.UP || clock.millis() >= vm.unpauseAt) {
            if (vm.phase == Vm.Phase.UP && vm.unpauseAt == Long.MIN_VALUE) {
                log.incident(
                        vm.leaseVms,
                        vm + " was paused on " + vm.host + ", perhaps by a full disk; it is told to go on");
            }
            vm.unpauseAt = vm.phase == Vm.Phase.UP ? clock.millis() + UNPAUSE_MILLIS : vm.unpauseAt;
            starter.start(vm, vm.host);
        }
    }

    private void rebootIfWanted(Vm vm) {
        if (vm.wantsReboot && actions.hasTurn(Actions.Kind.REBOOT, vm.host)) {
            Guest guest = vm.guest();
            String host = vm.host;
            boolean hard = vm.wantsReset;
            vm.wantsReboot = false;
            actions.begin(
                    Actions.Kind.REBOOT,
                    host,
                    vm,
                    () -> hypervisor.reboot(guest, host, hard),
                    (failure, millis) -> log.incident(
                            vm.leaseVms,
                            failure == null
                                    ? vm + " was rebooted"
                                    : FailureHandler.failed(vm, Actions.Kind.REBOOT, host, failure)));
        }
    }

    /** Live if that was planned. Otherwise the plan follows the VM, or else the VM goes by way of a save. */
    private void move(Vm vm, Occupancy occupancy) {
        String to = starter.plannedHost(vm);
        LeaseVms leaseVms = vm.leaseVms;
        if (vm.wantsLiveMove && poller.isOpen(to) && locator.maySendTo(vm, to) && occupancy.hasRoom(to, vm.size())) {
            if (actions.hasTurn(Actions.Kind.MIGRATE, to)) {
                occupancy.add(vm, to);
                migrate(vm, vm.host, to);
            }
        } else if (!vm.askedToStay) {
            LiveMove other = leaseVms.lease().move();
            if (other != null && other.vm() != vm.number) {
                // The plan follows one VM at a time.
                return;
            }
            vm.askedToStay = true;
            vm.wantsLiveMove = false;
            int host = registry.number(vm.host);
            failureHandler.consult(leaseVms, scheduler -> scheduler.correct().leaveOn(leaseVms.id, vm.number, host));
        } else if (hypervisor.mayMove(vm.host, to)) {
            stopper.save(vm);
        } else {
            failureHandler.startOver(leaseVms, new BitSet(), vm + " cannot stay on " + vm.host + " or run on " + to);
        }
    }

    private void migrate(Vm vm, String from, String to) {
        Guest guest = vm.guest();
        vm.target = to;

        vm.askedToStay = false;
        actions.begin(Actions.Kind.MIGRATE, to, vm, () -> hypervisor.migrate(guest, from, to), (failure, millis) -> {
            vm.wantsLiveMove = false;
            if (failure == null) {
                poller.lookAgainAt(from);
                vm.moveTo(to);
                log.write(
                        LogLevel.INFO,
                        "Lease #" + vm.leaseVms.id + ": " + vm + " has moved live to " + to + ", after " + millis
                                + " ms");
            } else {
                vm.failures = 0;
                log.incident(vm.leaseVms, FailureHandler.failed(vm, Actions.Kind.MIGRATE, from, failure));
            }
        });
    }

    private void reportLateness(LeaseVms leaseVms) {
        if (leaseVms.isStarting
                && leaseVms.members().stream().allMatch(vm -> vm.phase == Vm.Phase.UP || vm.hasEnded())) {
            leaseVms.isStarting = false;
            // A gang that has been up in this slot has not lost all the time since its start.
            boolean isFirst = leaseVms.upInSlotFrom != leaseVms.lease().slot().start();
            leaseVms.upInSlotFrom = leaseVms.lease().slot().start();
            if (isFirst && clock.wallSeconds() - leaseVms.lease().slot().runStart() >= LATE_SECONDS) {
                failureHandler.consult(
                        leaseVms, scheduler -> scheduler.correct().startedLate(leaseVms.id));
            }
        } else if (leaseVms.members().stream().allMatch(vm -> vm.phase == Vm.Phase.UP && vm.isKnown)) {
            leaseVms.upInSlotFrom = leaseVms.lease().slot().start();
        }
    }

    /** Users hear of a start or a move only once the VMs are really where the plan has them. */
    private void confirmRun(LeaseVms leaseVms) {

        if (leaseVms.isBeingConfirmed
                || leaseVms.lease().stage() != Stage.RUNNING
                || !leaseVms.members().stream().allMatch(this::isInPlace)
                || leaseVms.members().stream().noneMatch(vm -> vm.hasRun)) {
            return;
        }
        leaseVms.toldReasons.clear();
        boolean isNewRun = port.awaitsConfirmation(leaseVms.id);
        for (Vm vm : leaseVms.members()) {
            if (vm.isInterrupted && !isNewRun) {
                log.incident(leaseVms, vm + " has booted again, on " + vm.host);
            }
            vm.isInterrupted = false;
        }
        if (isNewRun) {
            leaseVms.isBeingConfirmed = true;
            var unused = port.confirmRun(leaseVms.lease())
                    .whenComplete(
                            (result, failure) -> executors.inbox().execute(() -> leaseVms.isBeingConfirmed = false));
        }
    }

    private boolean isInPlace(Vm vm) {
        return vm.hasEnded()
                || (vm.phase == Vm.Phase.UP
                        && vm.target.isEmpty()
                        && starter.plannedHost(vm).equals(vm.host));
    }
}
