package haizea.enactment;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The only class that has a lease's disks deleted. A disk goes when its lease's retention ends, or on its owner's word.
 * A copy that a whole one has replaced goes at once. Any other copy gets a name of its own, and is left to the admins.
 */
final class DiskCleaner {
    private static final long RETRY_MILLIS = 10_000;

    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final DiskLocator locator;
    private final Runnable onDeleted;
    private final @Nullable Disks disks;

    DiskCleaner(Workshop shop, Watch watch, Actions actions, DiskLocator locator, Runnable onDeleted) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.locator = locator;
        this.onDeleted = onDeleted;
        disks = shop.hypervisor().disks().orElse(null);
    }

    long keptUntil(Tenancy tenancy) {
        return disks == null ? 0 : tenancy.finishedAt + disks.keepSeconds();
    }

    /** {@code isNeeded} says whether its disks are being read, or another lease is yet to start from them. */
    void tidy(Tenancy tenancy, boolean isNeeded) {
        if (tenancy.isFinished() && tenancy.finishedAt == 0) {
            tenancy.finishedAt = shop.wallSeconds();
        }
        boolean isOver =
                tenancy.isFinished() && !isNeeded && (tenancy.isGivenUp || shop.wallSeconds() >= keptUntil(tenancy));
        for (Vm vm : tenancy.vms) {
            if (vm.isKnown
                    && actions.isReady(vm)
                    && shop.now() >= vm.tidyAt
                    && !clearOtherCopy(vm, isOver)
                    && tenancy.isFinished()) {
                retire(vm, isOver);
            }
        }
    }

    /** Whether the lease has finished, and no host has anything of it. */
    boolean hasLeftNothing(Tenancy tenancy) {
        return tenancy.isFinished()
                && tenancy.readers == 0
                && tenancy.vms.stream().allMatch(this::hasLeftNothing);
    }

    private boolean hasLeftNothing(Vm vm) {
        boolean mayHaveFiles = disks != null && !(vm.host.isEmpty() && vm.lostOn.isEmpty());
        return vm.phase == Vm.Phase.GONE
                && vm.actionsUnderWay == 0
                && watch.copies(vm.name).isEmpty()
                && (!mayHaveFiles || watch.knowsAllDisks(vm.settledAt, false));
    }

    /** Tells whether it has begun something. */
    private boolean clearOtherCopy(Vm vm, boolean isOver) {
        vm.lostOn.removeIf(host -> watch.knowsDisks(host, vm.settledAt)
                && locator.copies(vm).noneMatch(copy -> copy.host().equals(host)));
        for (DiskCopy copy : watch.copies(vm.name)) {
            if (watch.isFresh(copy.host(), vm.settledAt) && canTidy(copy.host()) && clear(vm, copy, isOver)) {
                return true;
            }
        }
        return false;
    }

    private boolean clear(Vm vm, DiskCopy copy, boolean isOver) {
        String host = copy.host();
        String home = vm.host;
        boolean isLost = vm.lostOn.contains(host);
        boolean isOutdated = copy.state() == DiskCopy.State.OUTDATED && !isLost;
        if (locator.isHome(vm, host) || (vm.phase == Vm.Phase.GONE && isRunningOn(vm, host))) {
            return false;
        }
        if (isOutdated && isOver) {
            begin(Actions.Kind.TIDY, vm, host, () -> requireNonNull(disks).delete(vm.name, host), onDeleted);
        } else if (isOutdated && locator.isAtHome(vm)) {
            begin(Actions.Kind.TIDY, vm, host, () -> requireNonNull(disks).dropOutdated(vm.name, host, home), () -> {});
        } else if (isLost || vm.phase == Vm.Phase.GONE || locator.isAtHome(vm) || blocksANewDisk(vm, copy)) {
            setAside(vm, host);
        } else {
            return false;
        }
        return true;
    }

    private boolean isRunningOn(Vm vm, String host) {
        return watch.sightings(vm.name, 0).stream()
                .anyMatch(seen -> seen.holdsHost() && requireNonNull(disks).areShared(seen.host(), host));
    }

    /** Half a copy of another lease's disk is simply written over. */
    private static boolean blocksANewDisk(Vm vm, DiskCopy copy) {
        return vm.host.isEmpty()
                && !copy.isCurrent()
                && !vm.tenancy.isFinished()
                && Extras.fromLease(vm.tenancy.lease().request()) == 0;
    }

    private void setAside(Vm vm, String host) {
        String home = vm.host.isEmpty() || vm.phase == Vm.Phase.GONE ? null : vm.host;
        AtomicReference<Optional<String>> name = new AtomicReference<>(Optional.empty());
        begin(
                Actions.Kind.SET_ASIDE,
                vm,
                host,
                () -> name.set(requireNonNull(disks).setAside(vm.name, host, home)),
                () -> requireNonNull(name.get())
                        .ifPresentOrElse(
                                aside -> shop.incident(
                                        vm.tenancy,
                                        "another copy of the disk of " + vm + ", which may hold other work, is kept on "
                                                + host + " as " + aside + "; an admin can give it to you"),
                                () -> vm.tidyAt = shop.now() + RETRY_MILLIS));
    }

    private void retire(Vm vm, boolean isOver) {
        String host = vm.host;
        if (vm.mayBeUp() || vm.phase == Vm.Phase.GONE) {
            return;
        }
        if (host.isEmpty() || (isOver && !vm.tenancy.isGivenUp && watch.isGivenUp(host))) {
            vm.phase = Vm.Phase.GONE;
        } else if (vm.phase != Vm.Phase.KEPT && canTidy(host)) {
            Guest guest = vm.guest();
            begin(
                    Actions.Kind.TIDY,
                    vm,
                    host,
                    () -> shop.hypervisor().release(guest, host),
                    () -> vm.phase = disks == null ? Vm.Phase.GONE : Vm.Phase.KEPT);
        } else if (vm.phase == Vm.Phase.KEPT && isOver && canTidy(host)) {
            begin(Actions.Kind.TIDY, vm, host, () -> requireNonNull(disks).delete(vm.name, host), () -> {
                vm.phase = Vm.Phase.GONE;
                onDeleted.run();
            });
        }
    }

    private boolean canTidy(String host) {
        return watch.isFresh(host, 0) && watch.isInTouch(host) && actions.hasTurn(Actions.Kind.TIDY, host);
    }

    /** A failure here must not count toward, or hold up, the VM's own actions. */
    private void begin(Actions.Kind kind, Vm vm, String host, Actions.Work work, Runnable done) {
        int failures = vm.failures;
        actions.begin(kind, host, vm, work, (failure, millis) -> {
            vm.failures = failures;
            vm.retryAt = shop.now();
            if (failure == null) {
                done.run();
                return;
            }
            if (vm.tidyAt == Long.MIN_VALUE) {
                shop.incident(vm.tenancy, Mishaps.failed(vm, kind, host, failure));
            }
            vm.tidyAt = shop.now() + RETRY_MILLIS;
        });
    }
}
