package haizea.enactment;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.config.log.LogLevel;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.scheduling.HostCondition;
import haizea.core.scheduling.ImageCaches;
import haizea.core.scheduling.ImageSettings;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes what is no longer needed: strays, a finished lease's files, disks whose time is up, and unused images. */
final class Janitor {
    private static final long IMAGE_ROUND_MILLIS = 30_000;
    private static final long STRAY_RETRY_MILLIS = 10_000;

    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final Roster roster;
    private final ImageSettings images;
    private final ImageCaches caches;
    private final @Nullable Disks disks;
    private final Map<String, Long> straysDueAt = new HashMap<>();
    private final Set<String> hostsBeingTidied = new HashSet<>();
    private long imagesDueAt = Long.MIN_VALUE;

    Janitor(Workshop shop, Watch watch, Actions actions, Roster roster, ImageSettings images) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.roster = roster;
        this.images = images;
        caches = new ImageCaches(images);
        disks = shop.hypervisor().disks().orElse(null);
    }

    /** The same changes give the same caches as the scheduler plans with. */
    void leaseChanged(Lease before, Lease after) {
        caches.leaseChanged(before, after, 0);
    }

    void removeStrays(List<Sighting> strays) {
        straysDueAt.values().removeIf(time -> time <= shop.now());
        for (Sighting stray : strays) {
            String key = stray.name() + " on " + stray.host();
            if (stray.status() != Sighting.Status.BUSY && straysDueAt.putIfAbsent(key, NEVER) == null) {
                actions.begin(
                        Actions.Kind.DESTROY,
                        stray.host(),
                        () -> shop.hypervisor().removeStray(stray.name(), stray.host()),
                        (failure, millis) -> {
                            shop.desk()
                                    .log(
                                            LogLevel.STATUS,
                                            "No lease has " + key
                                                    + (failure == null
                                                            ? ", so it was destroyed; its disk is still there"
                                                            : ", and it cannot be destroyed: "
                                                                    + Workshop.describe(failure)));
                            straysDueAt.put(key, shop.now() + STRAY_RETRY_MILLIS);
                            watch.lookAgainAt(stray.host());
                        });
            }
        }
    }

    long keptUntil(Tenancy tenancy) {
        return disks == null ? 0 : tenancy.finishedAt + disks.keepSeconds();
    }

    /**
     * Tells whether nothing of the lease is left.
     *
     * @param isNeeded whether its disks are being read, or another lease is yet to start from them
     */
    boolean tidy(Tenancy tenancy, boolean isNeeded) {
        if (tenancy.isFinished() && tenancy.finishedAt == 0) {
            tenancy.finishedAt = shop.wallSeconds();
        }
        boolean isOver =
                tenancy.isFinished() && !isNeeded && (tenancy.isGivenUp || shop.wallSeconds() >= keptUntil(tenancy));
        for (Vm vm : tenancy.vms) {
            vm.leftOn.removeIf(host -> disks == null || (isOver && watch.isGivenUp(host)));
            if (vm.isKnown && actions.isReady(vm) && !discardLeftover(vm) && tenancy.isFinished()) {
                retire(vm, isOver);
            }
        }
        return tenancy.isFinished() && tenancy.vms.stream().allMatch(Janitor::leftNothing);
    }

    private static boolean leftNothing(Vm vm) {
        return vm.phase == Vm.Phase.GONE && vm.leftOn.isEmpty() && vm.actionsUnderWay == 0;
    }

    private boolean discardLeftover(Vm vm) {
        String home = vm.host.isEmpty() || vm.phase == Vm.Phase.GONE ? null : vm.host;
        String host = vm.leftOn.stream().filter(this::canTidy).findFirst().orElse(null);
        if (host == null || (home != null && !watch.isFresh(home, 0))) {
            return false;
        }
        begin(vm, host, () -> requireNonNull(disks).discard(vm.name, host, home), () -> vm.leftOn.remove(host));
        return true;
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
                    vm,
                    host,
                    () -> shop.hypervisor().release(guest, host),
                    () -> vm.phase = disks == null ? Vm.Phase.GONE : Vm.Phase.KEPT);
        } else if (vm.phase == Vm.Phase.KEPT && (isOver || !vm.mayHoldWork()) && canTidy(host)) {
            begin(vm, host, () -> requireNonNull(disks).discard(vm.name, host, null), () -> {
                vm.phase = Vm.Phase.GONE;
                imagesDueAt = Long.MIN_VALUE;
            });
        }
    }

    private boolean canTidy(String host) {
        return watch.isFresh(host, 0) && watch.isInTouch(host) && actions.hasTurn(Actions.Kind.TIDY, host);
    }

    /** A failure here must not count toward, or hold up, the VM's own actions. */
    private void begin(Vm vm, String host, Actions.Work work, Runnable done) {
        if (shop.now() < vm.tidyAt) {
            return;
        }
        int failures = vm.failures;
        actions.begin(Actions.Kind.TIDY, host, vm, work, (failure, millis) -> {
            vm.failures = failures;
            vm.retryAt = shop.now();
            if (failure == null) {
                done.run();
                return;
            }
            if (vm.tidyAt == Long.MIN_VALUE) {
                shop.incident(vm.tenancy, Mishaps.failed(vm, Actions.Kind.TIDY, host, failure));
            }
            vm.tidyAt = shop.now() + STRAY_RETRY_MILLIS;
        });
    }

    /** Without planned transfers, images are simply there, so a host keeps all that still exist. */
    void dropImages(Collection<Tenancy> tenancies) {
        if (disks == null || shop.now() < imagesDueAt) {
            return;
        }
        imagesDueAt = shop.now() + IMAGE_ROUND_MILLIS;
        Set<List<String>> wanted = new HashSet<>();
        for (Tenancy tenancy : tenancies) {
            DiskImage image = tenancy.isFinished() || tenancy.lease().plan().isEmpty()
                    ? null
                    : tenancy.lease().request().image();
            if (image != null) {
                tenancy.members().forEach(vm -> wanted.add(List.of(roster.name(tenancy.plannedHost(vm)), image.id())));
            }
        }
        List<String> hosts = roster.hosts().stream().map(Stored.Host::name).toList();
        hosts.forEach(host ->
                caches.imagesOn(roster.number(host)).forEach(image -> wanted.add(List.of(host, image.id()))));
        for (String host : hosts) {
            if (canTidy(host) && watch.host(host).status() == HostCondition.Status.OPEN && hostsBeingTidied.add(host)) {
                actions.begin(
                        Actions.Kind.TIDY,
                        host,
                        () -> requireNonNull(disks)
                                .dropImages(
                                        host,
                                        (where, image) ->
                                                !images.transferred() || wanted.contains(List.of(where, image))),
                        (failure, millis) -> hostsBeingTidied.remove(host));
            }
        }
    }
}
