package haizea.enactment;

import static haizea.slottable.Interval.NEVER;

import haizea.config.log.LogLevel;
import haizea.core.scheduling.HostCondition;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Brings what is believed of a VM in line with the surveys. After a restart it does just what it always does. */
final class Reconciler {
    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final Mishaps mishaps;

    Reconciler(Workshop shop, Watch watch, Actions actions, Mishaps mishaps) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.mishaps = mishaps;
    }

    /** Tells whether the VM's real state is now known, and it can take an action. */
    boolean reconcile(Vm vm) {
        if (vm.actionsUnderWay > 0 || vm.phase == Vm.Phase.GONE) {
            return vm.actionsUnderWay == 0;
        }
        if (!vm.host.isEmpty() && watch.host(vm.host).status() == HostCondition.Status.FAILED) {
            return lookElsewhere(vm);
        }
        // A host that is off the list may be back under another name.
        boolean isFound = watch.isGivenUp(vm.host)
                && !watch.sightings(vm.name, vm.settledAt).isEmpty();
        if (vm.mayBeUp() && !isFound && !isFresh(vm)) {
            return false;
        }
        List<Sighting> all = watch.sightings(vm.name, vm.settledAt);
        List<Sighting> present = all.stream().filter(Sighting::holdsHost).toList();
        vm.seen = null;
        vm.hasLeft = false;
        if (any(all, Sighting.Status.DELETED)) {
            letGo(vm, "was deleted by its owner");
            return true;
        }
        if (present.isEmpty()) {
            // A host that it has left since may still report an earlier power-off.
            absent(
                    vm,
                    all.stream()
                            .anyMatch(seen -> seen.status() == Sighting.Status.POWERED_OFF
                                    && seen.host().equals(vm.host)));
            return true;
        }
        return vm.mayBeUp() ? present(vm, present) : unexpected(vm, present.get(0));
    }

    private boolean isFresh(Vm vm) {
        return watch.isFresh(vm.host, vm.settledAt) && (vm.target.isEmpty() || watch.isFresh(vm.target, vm.settledAt));
    }

    private static boolean any(List<Sighting> sightings, Sighting.Status status) {
        return sightings.stream().anyMatch(sighting -> sighting.status() == status);
    }

    /** For a VM on a failed host: another may share its storage. A kept disk that none has waits for a repair. */
    private boolean lookElsewhere(Vm vm) {
        if (vm.mayBeUp()) {
            vm.mayHaveRun = true;
            vm.phase = Vm.Phase.AWAY;
            vm.saved = false;
            vm.target = "";
        }
        List<String> others = watch.reportedHosts().stream()
                .filter(host -> watch.isInTouch(host) && !vm.leftOn.contains(host))
                .toList();
        if (vm.wasLookedFor || others.isEmpty() || !actions.isReady(vm)) {
            return vm.wasLookedFor;
        }
        Disks disks = shop.hypervisor().disks().orElseThrow();
        List<String> likely =
                others.stream().filter(host -> !vm.lostOn.contains(host)).toList();
        List<String> found = new CopyOnWriteArrayList<>();
        actions.begin(
                Actions.Kind.TIDY,
                others.get(0),
                vm,
                () -> {
                    for (String host : likely) {
                        if (found.isEmpty() && disks.isOn(vm.name, host)) {
                            found.add(host);
                        }
                    }
                },
                (failure, millis) -> {
                    if (!found.isEmpty()) {
                        vm.host = found.get(0);
                    } else if (failure == null) {
                        lostWithHost(vm);
                    }
                });
        return false;
    }

    private void lostWithHost(Vm vm) {
        vm.wasLookedFor = vm.tenancy.isFinished();
        if (!vm.wasLookedFor) {
            shop.incident(
                    vm.tenancy,
                    "the disk of " + vm + " stays on " + vm.host + ", which is marked as failed, as " + vm.name
                            + "; it gets a new one");
            vm.lostOn.add(vm.host);
            vm.host = "";
            vm.hasRun = false;
            vm.mayHaveRun = false;
            vm.saved = false;
        }
    }

    private void absent(Vm vm, boolean poweredOff) {
        if (!vm.mayBeUp()) {
            return;
        }
        Vm.Phase was = vm.phase;
        spareTheDiskAtItsTarget(vm);
        vm.target = "";
        vm.askedToStopAt = NEVER;
        vm.phase = poweredOff && was != Vm.Phase.STOPPING ? Vm.Phase.POWERED_OFF : Vm.Phase.AWAY;
        vm.mayHaveRun |= was != Vm.Phase.UP && !vm.lastStartFailed;
        vm.saved = vm.phase == Vm.Phase.AWAY && (was == Vm.Phase.SAVING || (was == Vm.Phase.STARTING && vm.saved));
        if (vm.phase == Vm.Phase.POWERED_OFF) {
            vm.hasRun = true;
            shop.desk().log(LogLevel.INFO, "Lease #" + vm.tenancy.id + ": " + vm + " has powered off");
        } else if (was == Vm.Phase.UP && shop.hypervisor().isExclusive()) {
            mishaps.crashed(vm);
        } else if (was == Vm.Phase.UP) {
            letGo(vm, "was taken off its host by its owner");
        } else if (was == Vm.Phase.STARTING && vm.goal() == Goal.OFF && !vm.lastStartFailed) {
            shop.incident(vm.tenancy, vm + " was not seen to start on " + vm.host + " before its run ended");
        }
    }

    /** A VM that is gone from both ends of a live migration may have arrived, and written there. Nobody can tell. */
    private void spareTheDiskAtItsTarget(Vm vm) {
        Disks disks = shop.hypervisor().disks().orElse(null);
        if (disks != null && !vm.target.isEmpty() && !disks.areShared(vm.host, vm.target)) {
            vm.leftOn.remove(vm.target);
            vm.lostOn.add(vm.target);
            shop.incident(
                    vm.tenancy,
                    vm + " ended during or after a live migration, so a newer disk may be on " + vm.target + ", as "
                            + vm.name + "; that one stays there");
        }
    }

    private boolean present(Vm vm, List<Sighting> present) {
        Sighting here = present.stream()
                .min(Comparator.comparing((Sighting one) -> one.status() == Sighting.Status.PAUSED)
                        .thenComparing(one -> !one.host().equals(vm.host)))
                .orElseThrow();
        vm.seen = here;
        if (any(present, Sighting.Status.BUSY)) {
            return false;
        }
        if (!here.host().equals(vm.host)) {
            vm.moveTo(here.host());
        }
        vm.target = "";
        if (present.size() > 1) {
            removeCopy(vm, present.get(present.indexOf(here) == 0 ? 1 : 0));
            return false;
        }
        if (here.status() == Sighting.Status.RUNNING) {
            vm.hasRun = true;
            vm.saved = false;
            vm.phase = vm.phase == Vm.Phase.STOPPING ? vm.phase : Vm.Phase.UP;
        }
        return true;
    }

    /** A start that was given up has taken effect after all, or someone else has started the VM. */
    private boolean unexpected(Vm vm, Sighting sighting) {
        if (!shop.hypervisor().isExclusive()) {
            letGo(vm, "was started by someone else, on " + sighting.host());
            return true;
        }
        if (sighting.host().equals(vm.host) && vm.phase != Vm.Phase.KEPT) {
            vm.phase = Vm.Phase.STARTING;
            return present(vm, List.of(sighting));
        }
        removeCopy(vm, sighting);
        return false;
    }

    private void removeCopy(Vm vm, Sighting copy) {
        if (actions.isReady(vm) && copy.status() != Sighting.Status.BUSY) {
            shop.incident(vm.tenancy, "a second copy of " + vm + " is removed from " + copy.host());
            vm.leftOn.add(copy.host());
            actions.begin(
                    Actions.Kind.DESTROY,
                    copy.host(),
                    vm,
                    () -> shop.hypervisor().removeStray(vm.name, copy.host()),
                    (failure, millis) -> {});
        }
    }

    private void letGo(Vm vm, String why) {
        boolean wasAskedToGo = vm.phase == Vm.Phase.STOPPING || vm.tenancy.isFinished();
        vm.phase = Vm.Phase.GONE;
        vm.saved = false;
        if (!wasAskedToGo) {
            shop.incident(vm.tenancy, vm + " " + why + ", and is no longer part of the lease");
        }
    }
}
