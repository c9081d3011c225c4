package haizea.enactment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.config.log.LogLevel;
import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.scheduling.HostCondition;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Brings VMs that are on no host up, with their disks, on the hosts of their plan. */
final class Starter {
    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final Mishaps mishaps;
    private final Roster roster;
    private final IntFunction<@Nullable Tenancy> tenancies;

    Starter(
            Workshop shop,
            Watch watch,
            Actions actions,
            Mishaps mishaps,
            Roster roster,
            IntFunction<@Nullable Tenancy> tenancies) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.mishaps = mishaps;
        this.roster = roster;
        this.tenancies = tenancies;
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
            if (!vm.hasRun
                    && originOf(vm) == null
                    && isOpen(host)
                    && actions.hasTurn(Actions.Kind.FETCH, host)
                    && tenancy.imageSentTo.add(host)) {
                // The start sends it too, and reports a failure.
                actions.begin(
                        Actions.Kind.FETCH, host, () -> disks.fetchImage(image.id(), host), (failure, millis) -> {});
            }
        }
    }

    /** The VM of an earlier lease whose disk this one begins with, until it has its own. */
    private @Nullable Vm originOf(Vm vm) {
        int from = vm.hasRun ? 0 : Extras.fromLease(vm.tenancy.lease().request());
        Tenancy origin = from == 0 ? null : tenancies.apply(from);
        return origin == null ? null : origin.vms.get(vm.number % origin.vms.size());
    }

    /** Whether it should start from another lease's disk, which is no longer kept. */
    boolean hasLostItsOrigin(Vm vm) {
        return !vm.hasRun
                && Extras.fromLease(vm.tenancy.lease().request()) != 0
                && (originOf(vm) == null || requireNonNull(originOf(vm)).phase == Vm.Phase.GONE);
    }

    /** The host that its disk must first be copied from, or null. */
    @Nullable
    String diskIsOn(Vm vm) {
        Disks disks = shop.hypervisor().disks().orElse(null);
        Vm origin = originOf(vm);
        if (origin != null) {
            return origin.host;
        }
        boolean isThere = disks == null
                || vm.host.isEmpty()
                || vm.host.equals(plannedHost(vm))
                || disks.areShared(vm.host, plannedHost(vm));
        return isThere ? null : vm.host;
    }

    void copyDisk(Vm vm, String from) {
        String to = plannedHost(vm);
        if (!watch.isFresh(from, 0)
                || !watch.isInTouch(from)
                || !isOpen(to)
                || !actions.hasTurn(Actions.Kind.COPY, to)) {
            return;
        }
        Vm source = requireNonNullElse(originOf(vm), vm);
        boolean mustExist = source.hasRun || !source.equals(vm);
        Guest guest = new Guest(vm.name, vm.tenancy.lease(), vm.number, "", mustExist, vm.saved);
        Disks disks = shop.hypervisor().disks().orElseThrow();
        vm.leftOn.add(to);
        actions.begin(Actions.Kind.COPY, to, vm, () -> disks.copy(source.name, from, guest, to), (failure, millis) -> {
            if (failure == null) {
                vm.moveTo(to);
                vm.hasRun = mustExist;
            } else {
                failed(vm, Actions.Kind.COPY, to, failure);
            }
        });
    }

    boolean isOpen(String host) {
        return watch.isFresh(host, 0) && watch.host(host).status() == HostCondition.Status.OPEN;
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
        Guest guest = vm.guest();
        vm.tenancy.isStarting |= vm.phase != Vm.Phase.UP;
        vm.phase = Vm.Phase.STARTING;
        vm.host = host;
        vm.leftOn.remove(host);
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
