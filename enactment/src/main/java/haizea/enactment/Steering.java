package haizea.enactment;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.config.log.LogLevel;
import haizea.core.lease.Stage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Takes one lease's VMs a step toward what the plan wants of them now. It never looks at how the plan got there. */
final class Steering {
    private static final long LATE_SECONDS = 3;
    private static final long UNPAUSE_MILLIS = 5000;

    private final Workshop shop;
    private final Actions actions;
    private final Mishaps mishaps;
    private final Roster roster;
    private final Reconciler reconciler;
    private final Starter starter;
    private final Stopper stopper;
    private final Gate gate;

    Steering(Workshop shop, Watch watch, Actions actions, Roster roster, IntFunction<@Nullable Tenancy> tenancies) {
        this.shop = shop;
        this.actions = actions;
        this.roster = roster;
        mishaps = new Mishaps(shop, roster);
        reconciler = new Reconciler(shop, watch, actions, mishaps);
        starter = new Starter(shop, watch, actions, mishaps, roster, tenancies);
        stopper = new Stopper(shop, watch, actions, mishaps, roster);
        gate = new Gate(shop, watch, mishaps, roster, starter, stopper);
    }

    /** For all leases before any is steered, so that room which has come free is seen. */
    void observe(Tenancy tenancy) {
        for (Vm vm : tenancy.vms) {
            vm.isKnown = reconciler.reconcile(vm);
        }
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
        } else {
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
        if (vm.phase != Vm.Phase.AWAY
                || goal == Goal.OFF
                || (goal == Goal.SAVED && vm.tenancy.lease().stage() != Stage.MIGRATING)) {
            return false;
        }
        if (starter.hasLostItsOrigin(vm)) {
            mishaps.fail(vm.tenancy, "the disk that " + vm + " should start from is no longer kept");
            return false;
        }
        String elsewhere = starter.diskIsOn(vm);
        if (elsewhere != null) {
            starter.copyDisk(vm, elsewhere);
        }
        return elsewhere == null && goal == Goal.RUNNING;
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
        if (vm.wantsLiveMove && starter.isOpen(to) && occupancy.hasRoom(to, vm.size())) {
            if (actions.hasTurn(Actions.Kind.MIGRATE, to)) {
                occupancy.add(vm, to);
                migrate(vm, vm.host, to);
            }
        } else if (!vm.askedToStay) {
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
        vm.leftOn.add(to);
        vm.askedToStay = false;
        actions.begin(
                Actions.Kind.MIGRATE, to, vm, () -> shop.hypervisor().migrate(guest, from, to), (failure, millis) -> {
                    vm.wantsLiveMove = false;
                    if (failure == null) {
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
}
