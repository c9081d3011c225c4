package haizea.enactment;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.LiveMove;
import haizea.core.lease.Stage;
import haizea.formats.log.LogLevel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Takes one lease's VMs a step toward what the plan wants of them now. It never looks at how the plan got there. */
final class Steering {
    private static final long LATE_SECONDS = 3;
    private static final long UNPAUSE_MILLIS = 5000;

    private final Workshop shop;
    private final Actions actions;
    private final Mishaps mishaps;
    private final Roster roster;
    private final Watch watch;
    private final DiskLocator locator;
    private final DiskMover mover;
    private final Starter starter;
    private final Stopper stopper;
    private final Gate gate;

    Steering(
            Workshop shop,
            Watch watch,
            Actions actions,
            Roster roster,
            DiskLocator locator,
            DiskMover mover,
            Supplier<String> passwords) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.roster = roster;
        this.locator = locator;
        this.mover = mover;
        mishaps = new Mishaps(shop, roster);
        starter = new Starter(shop, watch, actions, mishaps, roster, mover, passwords);
        stopper = new Stopper(shop, watch, actions, mishaps, roster);
        gate = new Gate(shop, watch, mishaps, roster, starter, stopper, mover);
    }

    void steer(Tenancy tenancy, Occupancy occupancy) {
        if (!tenancy.hasLease()) {
            return;
        }
        List<Vm> ready = new ArrayList<>();
        for (Vm vm : tenancy.vms) {
            if (tenancy.consultations > 0 || !actions.isReady(vm)) {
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
        if (tenancy.consultations > 0) {
            return;
        }
        if (tenancy.goal() == Goal.RUNNING) {
            gate.admit(
                    tenancy,
                    tenancy.members().stream()
                            .filter(vm -> vm.phase == Vm.Phase.AWAY)
                            .toList(),
                    ready,
                    occupancy);
            reportLateness(tenancy);
            confirmRun(tenancy);
        } else {
            tenancy.vms.forEach(vm -> vm.isInterrupted = false);
            tenancy.waitingSince = NEVER;
            tenancy.waitsFor = "";
        }
        if (tenancy.lease().stage() == Stage.PLANNED) {
            starter.sendImage(tenancy);
        }
        mishaps.endIfAllEnded(tenancy);
    }

    /** For a VM on no host. Tells whether it should start, and has all that it needs. */
    private boolean prepare(Vm vm) {
        Goal goal = vm.goal();
        // A lease that starts over begins with all its VMs.
        if (vm.phase == Vm.Phase.POWERED_OFF
                && (vm.wantsReboot || (goal == Goal.OFF && vm.tenancy.lease().stage() == Stage.QUEUED))) {
            vm.phase = Vm.Phase.AWAY;
        }
        vm.wantsReboot = false;
        vm.saved &= goal != Goal.OFF;
        if (vm.phase != Vm.Phase.AWAY || vm.tenancy.isFinished() || !vm.isMember()) {
            return false;
        }
        if (goal != Goal.RUNNING && vm.tenancy.lease().stage() != Stage.MIGRATING) {
            if (!vm.tenancy.lease().stage().occupiesHosts()) {
                mover.evacuate(vm);
            }
            return false;
        }
        if (mover.hasLostItsOrigin(vm)) {
            mishaps.fail(vm.tenancy, "the disk that " + vm + " should start from is no longer kept");
            return false;
        }
        return starter.bringDisk(vm) && goal == Goal.RUNNING && locator.mayStartOn(vm, starter.plannedHost(vm));
    }

    private void steerPresent(Vm vm, Sighting seen, Occupancy occupancy) {
        Goal goal = vm.goal();
        if (seen.status() == Sighting.Status.BROKEN) {
            stopper.mend(vm, seen.detail());
        } else if (goal == Goal.OFF || vm.phase == Vm.Phase.STOPPING) {
            stopper.shutDown(vm);
        } else if (goal == Goal.SAVED) {
            stopper.save(vm);
        } else if (!starter.plannedHost(vm).equals(vm.host)) {
            move(vm, occupancy);
        } else if (seen.status() == Sighting.Status.PAUSED) {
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
        if (vm.phase != Vm.Phase.UP || shop.now() >= vm.unpauseAt) {
            if (vm.phase == Vm.Phase.UP && vm.unpauseAt == Long.MIN_VALUE) {
                shop.incident(
                        vm.tenancy, vm + " was paused on " + vm.host + ", perhaps by a full disk; it is told to go on");
            }
            vm.unpauseAt = vm.phase == Vm.Phase.UP ? shop.now() + UNPAUSE_MILLIS : vm.unpauseAt;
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
                    () -> shop.hypervisor().reboot(guest, host, hard),
                    (failure, millis) -> shop.incident(
                            vm.tenancy,
                            failure == null
                                    ? vm + " was rebooted"
                                    : Mishaps.failed(vm, Actions.Kind.REBOOT, host, failure)));
        }
    }

    /** Live if that was planned. Otherwise the plan follows the VM, or else the VM goes by way of a save. */
    private void move(Vm vm, Occupancy occupancy) {
        String to = starter.plannedHost(vm);
        Tenancy tenancy = vm.tenancy;
        if (vm.wantsLiveMove && watch.isOpen(to) && locator.maySendTo(vm, to) && occupancy.hasRoom(to, vm.size())) {
            if (actions.hasTurn(Actions.Kind.MIGRATE, to)) {
                occupancy.add(vm, to);
                migrate(vm, vm.host, to);
            }
        } else if (!vm.askedToStay) {
            LiveMove other = tenancy.lease().move();
            if (other != null && other.vm() != vm.number) {
                // The plan follows one VM at a time.
                return;
            }
            vm.askedToStay = true;
            vm.wantsLiveMove = false;
            int host = roster.number(vm.host);
            mishaps.consult(tenancy, scheduler -> scheduler.correct().leaveOn(tenancy.id, vm.number, host));
        } else if (shop.hypervisor().mayMove(vm.host, to)) {
            stopper.save(vm);
        } else {
            mishaps.startOver(tenancy, new BitSet(), vm + " cannot stay on " + vm.host + " or run on " + to);
        }
    }

    private void migrate(Vm vm, String from, String to) {
        Guest guest = vm.guest();
        vm.target = to;

        vm.askedToStay = false;
        actions.begin(
                Actions.Kind.MIGRATE, to, vm, () -> shop.hypervisor().migrate(guest, from, to), (failure, millis) -> {
                    vm.wantsLiveMove = false;
                    if (failure == null) {
                        watch.lookAgainAt(from);
                        vm.moveTo(to);
                        shop.desk()
                                .log(
                                        LogLevel.INFO,
                                        "Lease #" + vm.tenancy.id + ": " + vm + " has moved live to " + to + ", after "
                                                + millis + " ms");
                    } else {
                        vm.failures = 0;
                        shop.incident(vm.tenancy, Mishaps.failed(vm, Actions.Kind.MIGRATE, from, failure));
                    }
                });
    }

    private void reportLateness(Tenancy tenancy) {
        if (tenancy.isStarting && tenancy.members().stream().allMatch(vm -> vm.phase == Vm.Phase.UP || vm.hasEnded())) {
            tenancy.isStarting = false;
            // A gang that has been up in this slot has not lost all the time since its start.
            boolean isFirst = tenancy.upInSlotFrom != tenancy.lease().slot().start();
            tenancy.upInSlotFrom = tenancy.lease().slot().start();
            if (isFirst && shop.wallSeconds() - tenancy.lease().slot().runStart() >= LATE_SECONDS) {
                mishaps.consult(tenancy, scheduler -> scheduler.correct().startedLate(tenancy.id));
            }
        } else if (tenancy.members().stream().allMatch(vm -> vm.phase == Vm.Phase.UP && vm.isKnown)) {
            tenancy.upInSlotFrom = tenancy.lease().slot().start();
        }
    }

    /** Users hear of a start or a move only once the VMs are really where the plan has them. */
    private void confirmRun(Tenancy tenancy) {

        if (tenancy.isBeingConfirmed
                || tenancy.lease().stage() != Stage.RUNNING
                || !tenancy.members().stream().allMatch(this::isInPlace)
                || tenancy.members().stream().noneMatch(vm -> vm.hasRun)) {
            return;
        }
        tenancy.toldReasons.clear();
        if (shop.desk().awaitsConfirmation(tenancy.id)) {
            tenancy.isBeingConfirmed = true;
            var unused = shop.desk()
                    .confirmRun(tenancy.lease())
                    .whenComplete((result, failure) -> shop.inbox().execute(() -> tenancy.isBeingConfirmed = false));
        }
    }

    private boolean isInPlace(Vm vm) {
        return vm.hasEnded()
                || (vm.phase == Vm.Phase.UP
                        && vm.target.isEmpty()
                        && starter.plannedHost(vm).equals(vm.host));
    }
}
