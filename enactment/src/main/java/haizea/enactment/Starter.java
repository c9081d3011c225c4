package haizea.enactment;

import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.formats.log.LogLevel;
import java.util.BitSet;
import java.util.function.Supplier;

/** Brings VMs that are on no host up, with their disks, on the hosts of their plan. */
final class Starter {
    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final Mishaps mishaps;
    private final Roster roster;
    private final DiskMover mover;
    private final Supplier<String> passwords;

    Starter(
            Workshop shop,
            Watch watch,
            Actions actions,
            Mishaps mishaps,
            Roster roster,
            DiskMover mover,
            Supplier<String> passwords) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.mishaps = mishaps;
        this.roster = roster;
        this.mover = mover;
        this.passwords = passwords;
    }

    String plannedHost(Vm vm) {
        return roster.name(vm.tenancy.plannedHost(vm));
    }

    /** Sends the image ahead: when its planned transfer begins or, if none is planned, at once. */
    void sendImage(Tenancy tenancy) {
        Lease lease = tenancy.lease();
        DiskImage image = lease.request().image();
        Delivery delivery = lease.delivery();
        Disks disks = shop.hypervisor().disks().orElse(null);
        if (disks == null || image == null || (delivery != null && delivery.status() == Delivery.Status.WAITING)) {
            return;
        }
        for (Vm vm : tenancy.members()) {
            String host = plannedHost(vm);
            if (!vm.mayHoldWork()
                    && vm.originLease() == 0
                    && watch.isOpen(host)
                    && actions.hasTurn(Actions.Kind.FETCH, host)
                    && tenancy.imageSentTo.add(host)) {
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
        if (vm.saved && !vm.host.equals(host) && !shop.hypervisor().mayMove(vm.host, host)) {
            mishaps.startOver(
                    vm.tenancy, new BitSet(), "the processor of " + host + " cannot run what " + vm + " saved");
            return;
        }
        Actions.Kind kind = vm.saved && !vm.mayBeUp() ? Actions.Kind.RESTORE : Actions.Kind.BOOT;
        if (!actions.hasTurn(kind, host)) {
            return;
        }
        Guest guest = vm.guest(passwords.get());
        vm.tenancy.isStarting |= vm.phase != Vm.Phase.UP;
        vm.phase = Vm.Phase.STARTING;
        vm.host = host;
        vm.isUnwatched = false;
        vm.isInterrupted = false;
        vm.askedToStay = false;
        vm.wantsLiveMove = false;
        actions.begin(kind, host, vm, () -> shop.hypervisor().start(guest, host), (failure, millis) -> {
            vm.lastStartFailed = failure != null;
            if (failure != null) {
                failed(vm, kind, host, failure);
                return;
            }
            vm.hasRun = true;
            vm.saved = false;
            vm.phase = vm.phase == Vm.Phase.STARTING ? Vm.Phase.UP : vm.phase;
            if (kind == Actions.Kind.RESTORE) {
                roster.learn(host, false, vm.savedMegabytes, millis);
            }
            shop.desk()
                    .log(
                            LogLevel.INFO,
                            "Lease #" + vm.tenancy.id + ": " + vm + " runs on " + host + ", after " + millis + " ms");
        });
    }

    private void failed(Vm vm, Actions.Kind kind, String host, Exception failure) {
        String reason = Mishaps.failed(vm, kind, host, failure);
        if (failure instanceof Hypervisor.MemoryLost) {
            vm.failures = 0;
            mishaps.startOver(vm.tenancy, new BitSet(), reason);
        } else if ((mishaps.isLastTry(vm, kind, host, failure) || failure instanceof Hypervisor.HostUnfit)
                && vm.tenancy.goal() != Goal.OFF) {
            mishaps.couldNotStart(vm.tenancy, host, reason);
        }
    }
}
