package haizea.enactment.vms;

import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.enactment.act.Actions;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.disks.DiskMover;
import haizea.enactment.model.Goal;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.log.LogLevel;
import java.util.BitSet;
import java.util.function.Supplier;

/** Brings VMs that are on no host up, with their disks, on the hosts of their plan. */
final class Starter {
    private final Hypervisor hypervisor;
    private final IncidentLog log;
    private final HostPoller poller;
    private final Actions actions;
    private final FailureHandler failureHandler;
    private final HostRegistry registry;
    private final DiskMover mover;
    private final Supplier<String> passwords;

    Starter(
            Hypervisor hypervisor,
            IncidentLog log,
            HostPoller poller,
            Actions actions,
            FailureHandler failureHandler,
            HostRegistry registry,
            DiskMover mover,
            Supplier<String> passwords) {
        this.hypervisor = hypervisor;
        this.log = log;
        this.poller = poller;
        this.actions = actions;
        this.failureHandler = failureHandler;
        this.registry = registry;
        this.mover = mover;
        this.passwords = passwords;
    }

    String plannedHost(Vm vm) {
        return registry.name(vm.leaseVms.plannedHost(vm));
    }

    /** Sends the image ahead: when its planned transfer begins or, if none is planned, at once. */
    void sendImage(LeaseVms leaseVms) {
        Lease lease = leaseVms.lease();
        DiskImage image = lease.request().image();
        Delivery delivery = lease.delivery();
        Disks disks = hypervisor.disks().orElse(null);
        if (disks == null || image == null || (delivery != null && delivery.status() == Delivery.Status.WAITING)) {
            return;
        }
        for (Vm vm : leaseVms.members()) {
            String host = plannedHost(vm);
            if (!vm.mayHoldWork()
                    && vm.originLease() == 0
                    && poller.isOpen(host)
                    && actions.hasTurn(Actions.Kind.FETCH, host)
                    && leaseVms.imageSentTo.add(host)) {
                // The start sends it too, and reports a failure.
                actions.begin(
                        Actions.Kind.FETCH, host, () -> disks.fetchImage(image.id(), host), (failure, millis) -> {});
            }
        }
    }

    /** Tells whether the VM's disk is where it is to start, and sends it there if not. */
    boolean bringDisk(Vm vm) {
        String to = plannedHost(vm);
        if (mover.sourceFor(vm, to) == null) {
            return true;
        }
        mover.copy(vm, to, failure -> failed(vm, Actions.Kind.COPY, to, failure));
        return false;
    }

    /** Boots or resumes the VM on that host, which has room and its disk, or ends its pause there. */
    void start(Vm vm, String host) {
        if (vm.saved && !vm.host.equals(host) && !hypervisor.mayMove(vm.host, host)) {
            failureHandler.startOver(
                    vm.leaseVms, new BitSet(), "the processor of " + host + " cannot run what " + vm + " saved");
            return;
        }
        Actions.Kind kind = vm.saved && !vm.mayBeUp() ? Actions.Kind.RESTORE : Actions.Kind.BOOT;
        if (!actions.hasTurn(kind, host)) {
            return;
        }
        Guest guest = vm.guest(passwords.get());
        vm.leaseVms.isStarting |= vm.phase != Vm.Phase.UP;
        vm.phase = Vm.Phase.STARTING;
        vm.host = host;
        vm.isUnwatched = false;
        vm.askedToStay = false;
        vm.wantsLiveMove = false;
        actions.begin(kind, host, vm, () -> hypervisor.start(guest, host), (failure, millis) -> {
            vm.lastStartFailed = failure != null;
            if (failure != null) {
                failed(vm, kind, host, failure);
                return;
            }
            vm.hasRun = true;
            vm.saved = false;
            vm.phase = vm.phase == Vm.Phase.STARTING ? Vm.Phase.UP : vm.phase;
            if (kind == Actions.Kind.RESTORE) {
                registry.learn(host, false, vm.savedMegabytes, millis);
            }
            log.write(
                    LogLevel.INFO,
                    "Lease #" + vm.leaseVms.id + ": " + vm + " runs on " + host + ", after " + millis + " ms");
        });
    }

    private void failed(Vm vm, Actions.Kind kind, String host, Exception failure) {
        String reason = FailureHandler.failed(vm, kind, host, failure);
        if (failure instanceof Hypervisor.MemoryLost) {
            vm.failures = 0;
            failureHandler.startOver(vm.leaseVms, new BitSet(), reason);
        } else if ((failureHandler.isLastTry(vm, kind, host, failure) || failure instanceof Hypervisor.HostUnfit)
                && vm.leaseVms.goal() != Goal.OFF) {
            failureHandler.couldNotStart(vm.leaseVms, host, reason);
        }
    }
}
