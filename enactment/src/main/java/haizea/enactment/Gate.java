package haizea.enactment;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Slot;
import haizea.core.scheduling.hosts.HostCondition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets a gang start only on hosts that have really been vacated, and decides what happens while they have not. */
final class Gate {
    /** A promise whose VMs never came up must fail before its plan says that it is done. */
    private static final long LAST_CHANCE_SECONDS = 2;

    private final Workshop shop;
    private final Watch watch;
    private final Mishaps mishaps;
    private final Roster roster;
    private final Starter starter;
    private final Stopper stopper;
    private final DiskMover mover;

    Gate(
            Workshop shop,
            Watch watch,
            Mishaps mishaps,
            Roster roster,
            Starter starter,
            Stopper stopper,
            DiskMover mover) {
        this.mover = mover;
        this.shop = shop;
        this.watch = watch;
        this.mishaps = mishaps;
        this.roster = roster;
        this.starter = starter;
        this.stopper = stopper;
    }

    /**
     * For a lease that should run. The VMs start together, unless the gang is up already.
     *
     * @param ready those on no host that could start now, of all that are {@code away}
     */
    void admit(Tenancy tenancy, List<Vm> away, List<Vm> ready, Occupancy occupancy) {
        Map<String, Capacity> wanted = new TreeMap<>();
        away.forEach(vm -> wanted.merge(starter.plannedHost(vm), vm.size(), Capacity::plus));
        Map<String, String> obstacles = new TreeMap<>();
        Set<String> vacating = new TreeSet<>();
        wanted.forEach((host, size) -> {
            String obstacle = obstacle(tenancy, host, size, occupancy);
            if (obstacle != null) {
                obstacles.put(host, obstacle);
            } else if (!occupancy.hasRoom(host, size) || !watch.isFresh(host, 0)) {
                vacating.add(host);
            }
        });
        tenancy.members().stream()
                .map(this::comesFrom)
                .filter(host -> host != null && !watch.isInTouch(host))
                .forEach(host -> obstacles.putIfAbsent(host, "it cannot be reached"));
        if (!away.isEmpty()) {
            occupancy
                    .awaitedHosts()
                    .forEach(host -> obstacles.put(host, "it has not answered since the backup was restored"));
        }
        boolean isUp = tenancy.vms.stream().anyMatch(vm -> vm.phase == Vm.Phase.UP || vm.phase == Vm.Phase.STARTING);
        boolean isClear = obstacles.isEmpty() && vacating.isEmpty();
        if (isUp || (isClear && ready.size() == away.size())) {
            start(ready, host -> !obstacles.containsKey(host) && !vacating.contains(host), occupancy);
        }
        tenancy.waitsFor = waitsFor(obstacles, vacating);
        tenancy.waitingSince = isClear ? NEVER : Math.min(tenancy.waitingSince, shop.now());
        if (!obstacles.isEmpty()) {
            blocked(tenancy, obstacles.keySet());
        } else if (!away.isEmpty()) {
            waitForLeavers(tenancy, vacating, wanted, occupancy);
        }
    }

    /** Some VMs cannot be made to leave, and then the host is as good as closed. */
    private void waitForLeavers(
            Tenancy tenancy, Set<String> vacating, Map<String, Capacity> wanted, Occupancy occupancy) {
        Slot slot = tenancy.lease().slot();
        boolean hasLostHalf = shop.now() - Math.max(1000, 500 * slot.runSeconds()) >= tenancy.waitingSince;
        if ((hasWaited(tenancy, 1) || hasLostHalf) && tenancy.lease().type() != LeaseType.BEST_EFFORT) {
            vacating.forEach(host -> evict(host, requireNonNull(wanted.get(host)), tenancy, occupancy));
        }
        boolean hasHadItsChance = isLate(tenancy.lease())
                && shop.wallSeconds() - tenancy.lease().slot().runStart() > LAST_CHANCE_SECONDS;
        if (hasHadItsChance || hasWaited(tenancy, 2)) {
            tenancy.waitsFor = vacating.isEmpty() ? "its disks were not ready" : tenancy.waitsFor;
            blocked(tenancy, vacating);
        }
    }

    private boolean isLate(Lease lease) {
        return shop.wallSeconds() >= lease.slot().runEnd() - LAST_CHANCE_SECONDS;
    }

    private void start(List<Vm> ready, Predicate<String> isClear, Occupancy occupancy) {
        for (Vm vm : ready) {
            String host = starter.plannedHost(vm);
            if (isClear.test(host) && vm.tenancy.consultations == 0) {
                starter.start(vm, host);
                if (vm.mayBeUp()) {
                    occupancy.add(vm, host);
                }
            }
        }
    }

    /** The host that the VM or its disk must leave first, if any. */
    private @Nullable String comesFrom(Vm vm) {
        if (vm.mayBeUp()) {
            return starter.plannedHost(vm).equals(vm.host) ? null : vm.host;
        }
        return vm.hasEnded() ? null : mover.sourceFor(vm, starter.plannedHost(vm));
    }

    private static String waitsFor(Map<String, String> obstacles, Set<String> vacating) {
        return Stream.concat(
                        obstacles.entrySet().stream().map(entry -> "host " + entry.getKey() + ": " + entry.getValue()),
                        vacating.stream().map(host -> "host " + host + " is being vacated"))
                .findFirst()
                .orElse("");
    }

    /** What would still be in the way once our own VMs have left. */
    private @Nullable String obstacle(Tenancy tenancy, String host, Capacity size, Occupancy occupancy) {
        Survey.Host report = watch.host(host);
        if (report.status() != HostCondition.Status.OPEN) {
            return report.problem();
        }
        if (!shop.hypervisor()
                .satisfies(host, shop.hypervisor().constraintOf(tenancy.lease().request()))) {
            return "it no longer meets the lease's requirements";
        }
        return occupancy.wouldHaveRoom(host, size, leavers(host, occupancy))
                ? null
                : "VMs that are not leased have taken its room";
    }

    private List<Vm> leavers(String host, Occupancy occupancy) {
        return occupancy.on(host).stream()
                .filter(vm -> vm.goal() != Goal.RUNNING
                        || !starter.plannedHost(vm).equals(host)
                        || vm.phase == Vm.Phase.STOPPING
                        || !vm.mayBeUp())
                .toList();
    }

    private boolean hasWaited(Tenancy tenancy, int graces) {
        return shop.now() - graces * shop.patience().grace() >= tenancy.waitingSince;
    }

    /** The promise wins: as many VMs as must go are destroyed, those first that lose nothing by it. */
    private void evict(String host, Capacity size, Tenancy winner, Occupancy occupancy) {
        List<Vm> leavers = new ArrayList<>(leavers(host, occupancy));
        leavers.sort(
                Comparator.comparing((Vm vm) -> vm.phase != Vm.Phase.STOPPING).thenComparing(vm -> vm.actionsUnderWay));
        List<Vm> gone = new ArrayList<>();
        for (Vm vm : leavers) {
            if (occupancy.wouldHaveRoom(host, size, gone)) {
                break;
            }
            gone.add(vm);
            boolean isIdle = vm.actionsUnderWay == 0;
            // It may just have left, which only a new survey can tell.
            if (!vm.host.equals(host) || !vm.mayBeUp() || (isIdle && !watch.isFresh(host, vm.settledAt))) {
                continue;
            }
            boolean isBusy = !isIdle || (vm.seen != null && vm.seen.status() == Sighting.Status.BUSY);
            if (vm.phase == Vm.Phase.STOPPING || (vm.goal() == Goal.OFF && isIdle)) {
                vm.askedToStopAt = Long.MIN_VALUE;
            } else if (!isBusy || shop.hypervisor().isExclusive()) {
                stopper.destroy(vm);
                mishaps.startOver(
                        vm.tenancy,
                        new BitSet(),
                        vm + " was too slow to leave " + host + " for lease " + winner.id + ", and is destroyed");
            }
        }
    }

    /** A best-effort lease returns to the queue. A promise moves if it can, or waits while its slot lasts. */
    private void blocked(Tenancy tenancy, Set<String> hosts) {
        Lease lease = tenancy.lease();
        boolean isUp = tenancy.members().stream()
                .anyMatch(
                        vm -> vm.phase == Vm.Phase.UP && starter.plannedHost(vm).equals(vm.host));
        BitSet avoided = roster.numbers(hosts.stream());
        String reason = "it could not start: " + tenancy.waitsFor;
        if (isUp || tenancy.consultations > 0) {
            return;
        }
        boolean isLate = isLate(lease);
        boolean isBestEffort = lease.type() == LeaseType.BEST_EFFORT;
        if (isBestEffort ? isLate || hasWaited(tenancy, 1) : isLate && lease.type() == LeaseType.DEADLINE) {
            shop.incidentOnce(tenancy, reason + (isBestEffort ? "; it is queued again" : "; it is planned again"));
            tenancy.waitingSince = NEVER;
            mishaps.consult(tenancy, scheduler -> scheduler.correct().planAgain(tenancy.id, avoided, true, reason));
        } else if (isLate && tenancy.vms.stream().noneMatch(vm -> vm.hasRun)) {
            mishaps.fail(tenancy, reason);
        } else if (!isBestEffort && shop.now() >= tenancy.tryElsewhereAt) {
            tenancy.tryElsewhereAt = shop.now() + shop.patience().poll();
            shop.incidentOnce(tenancy, "it is held up: " + tenancy.waitsFor);
            // Other hosts are no help against one that only has its disk.
            if (tenancy.members().stream().anyMatch(vm -> hosts.contains(starter.plannedHost(vm)))) {
                mishaps.consult(tenancy, scheduler -> scheduler.correct().tryElsewhere(tenancy.id, avoided));
            }
        }
    }
}
