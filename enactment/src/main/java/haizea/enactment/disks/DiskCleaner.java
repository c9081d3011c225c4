package haizea.enactment.disks;

import static java.util.Objects.requireNonNull;

import haizea.enactment.act.Actions;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.request.Extras;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The only class that has a lease's disks deleted. A disk goes when its lease's retention ends, or on its owner's word.
 * A copy that a whole one has replaced goes at once. Any other copy gets a name of its own, and is left to the admins.
 */
public final class DiskCleaner {
    private static final long RETRY_MILLIS = 10_000;

    private final Hypervisor hypervisor;
    private final SupervisorClock clock;
    private final IncidentLog log;
    private final HostPoller poller;
    private final Actions actions;
    private final DiskLocator locator;
    private final Runnable onDeleted;
    private final @Nullable Disks disks;

    public DiskCleaner(
            Hypervisor hypervisor,
            SupervisorClock clock,
            IncidentLog log,
            HostPoller poller,
            Actions actions,
            DiskLocator locator,
            Runnable onDeleted) {
        this.hypervisor = hypervisor;
        this.clock = clock;
        this.log = log;
        this.poller = poller;
        this.actions = actions;
        this.locator = locator;
        this.onDeleted = onDeleted;
        disks = hypervisor.disks().orElse(null);
    }

    public long keptUntil(LeaseVms leaseVms) {
        return disks == null ? 0 : leaseVms.finishedAt + disks.keepSeconds();
    }

    /** {@code isNeeded} says whether its disks are being read, or another lease is yet to start from them. */
    public void tidy(LeaseVms leaseVms, boolean isNeeded) {
        if (leaseVms.isFinished() && leaseVms.finishedAt == 0) {
            leaseVms.finishedAt = clock.wallSeconds();
        }
        boolean isOver = leaseVms.isFinished()
                && !isNeeded
                && (leaseVms.isGivenUp || clock.wallSeconds() >= keptUntil(leaseVms));
        for (Vm vm : leaseVms.vms) {
            if (vm.isKnown
                    && actions.isReady(vm)
                    && clock.millis() >= vm.tidyAt
                    && !clearOtherCopy(vm, isOver)
                    && leaseVms.isFinished()) {
                retire(vm, isOver);
            }
        }
    }

    /** Whether the lease has finished, and no host has anything of it. */
    public boolean hasLeftNothing(LeaseVms leaseVms) {
        return leaseVms.isFinished()
                && leaseVms.readers == 0
                && leaseVms.vms.stream().allMatch(this::hasLeftNothing);
    }

    private boolean hasLeftNothing(Vm vm) {
        boolean mayHaveFiles = disks != null && !(vm.host.isEmpty() && vm.lostOn.isEmpty());
        return vm.phase == Vm.Phase.GONE
                && vm.actionsUnderWay == 0
                && poller.copies(vm.name).isEmpty()
                && (!mayHaveFiles || poller.knowsAllDisks(vm.settledAt, false));
    }

    /** Tells whether it has begun something. */
    private boolean clearOtherCopy(Vm vm, boolean isOver) {
        vm.lostOn.removeIf(host -> poller.knowsDisks(host, vm.settledAt)
                && locator.copies(vm).noneMatch(copy -> copy.host().equals(host)));
        for (DiskCopy copy : poller.copies(vm.name)) {
            if (poller.isFresh(copy.host(), vm.settledAt) && canTidy(copy.host()) && clear(vm, copy, isOver)) {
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
        return poller.observations(vm.name, 0).stream()
                .anyMatch(seen -> seen.holdsHost() && requireNonNull(disks).areShared(seen.host(), host));
    }

    /** Half a copy of another lease's disk is simply written over. */
    private static boolean blocksANewDisk(Vm vm, DiskCopy copy) {
        return vm.host.isEmpty()
                && !copy.isCurrent()
                && !vm.leaseVms.isFinished()
                && Extras.fromLease(vm.leaseVms.lease().request()) == 0;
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
                                aside -> log.incident(
                                        vm.leaseVms,
                                        "another copy of the disk of " + vm + ", which may hold other work, is kept on "
                                                + host + " as " + aside + "; an admin can give it to you"),
                                () -> vm.tidyAt = clock.millis() + RETRY_MILLIS));
    }

    private void retire(Vm vm, boolean isOver) {
        String host = vm.host;
        if (vm.mayBeUp() || vm.phase == Vm.Phase.GONE) {
            return;
        }
        if (host.isEmpty() || (isOver && !vm.leaseVms.isGivenUp && poller.isGivenUp(host))) {
            vm.phase = Vm.Phase.GONE;
        } else if (vm.phase != Vm.Phase.KEPT && canTidy(host)) {
            Guest guest = vm.guest();
            begin(
                    Actions.Kind.TIDY,
                    vm,
                    host,
                    () -> hypervisor.release(guest, host),
                    () -> vm.phase = disks == null ? Vm.Phase.GONE : Vm.Phase.KEPT);
        } else if (vm.phase == Vm.Phase.KEPT && isOver && canTidy(host)) {
            begin(Actions.Kind.TIDY, vm, host, () -> requireNonNull(disks).delete(vm.name, host), () -> {
                vm.phase = Vm.Phase.GONE;
                onDeleted.run();
            });
        }
    }

    private boolean canTidy(String host) {
        return poller.isFresh(host, 0) && poller.isInTouch(host) && actions.hasTurn(Actions.Kind.TIDY, host);
    }

    /** A failure here must not count toward, or hold up, the VM's own actions. */
    private void begin(Actions.Kind kind, Vm vm, String host, Actions.Work work, Runnable done) {
        int failures = vm.failures;
        actions.begin(kind, host, vm, work, (failure, millis) -> {
            vm.failures = failures;
            vm.retryAt = clock.millis();
            if (failure == null) {
                done.run();
                return;
            }
            if (vm.tidyAt == Long.MIN_VALUE) {
                log.incident(vm.leaseVms, FailureHandler.failed(vm, kind, host, failure));
            }
            vm.tidyAt = clock.millis() + RETRY_MILLIS;
        });
    }
}
