package haizea.enactment.vms;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Slot;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.disks.DiskMover;
import haizea.enactment.model.Goal;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.Timeouts;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.observe.Occupancy;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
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
final class StartGate {
    /** A promise whose VMs never came up must fail before its plan says that it is done. */
    private static final long LAST_CHANCE_SECONDS = 2;

    private final Hypervisor hypervisor;
    private final Timeouts timeouts;
    private final SupervisorClock clock;
    private final IncidentLog log;
    private final HostPoller poller;
    private final FailureHandler failureHandler;
    private final HostRegistry registry;
    private final Starter starter;
    private final Stopper stopper;
    private final DiskMover mover;

    StartGate(
            Hypervisor hypervisor,
            Timeouts timeouts,
            SupervisorClock clock,
            IncidentLog log,
            HostPoller poller,
            FailureHandler failureHandler,
            HostRegistry registry,
            Starter starter,
            Stopper stopper,
            DiskMover mover) {
        this.mover = mover;
        this.hypervisor = hypervisor;
        this.timeouts = timeouts;
        this.clock = clock;
        this.log = log;
        this.poller = poller;
        this.failureHandler = failureHandler;
        this.registry = registry;
        this.starter = starter;
        this.stopper = stopper;
    }

    /**
     * For a lease that should run. The VMs start together, unless the gang is up already.
     *
     * @param ready those on no host that could start now, of all that are {@code away}
     */
    void admit(LeaseVms leaseVms, List<Vm> away, List<Vm> ready, Occupancy occupancy) {
        Map<String, Capacity> wanted = new TreeMap<>();
        away.forEach(vm -> wanted.merge(starter.plannedHost(vm), vm.size(), Capacity::plus));
        Map<String, String> obstacles = new TreeMap<>();
        Set<String> vacating = new TreeSet<>();
        wanted.forEach((host, size) -> {
            String obstacle = obstacle(leaseVms, host, size, occupancy);
            if (obstacle != null) {
                obstacles.put(host, obstacle);
            } else if (!occupancy.hasRoom(host, size) || !poller.isFresh(host, 0)) {
                vacating.add(host);
            }
        });
        leaseVms.members().stream()
                .map(this::comesFrom)
                .filter(host -> host != null && !poller.isInTouch(host))
                .forEach(host -> obstacles.putIfAbsent(host, "it cannot be reached"));
        if (!away.isEmpty()) {
            occupancy
                    .awaitedHosts()
                    .forEach(host -> obstacles.put(host, "it has not answered since the backup was restored"));
        }
        boolean isUp = leaseVms.vms.stream().anyMatch(vm -> vm.phase == Vm.Phase.UP || vm.phase == Vm.Phase.STARTING);
        boolean isClear = obstacles.isEmpty() && vacating.isEmpty();
        if (isUp || (isClear && ready.size() == away.size())) {
            start(ready, host -> !obstacles.containsKey(host) && !vacating.contains(host), occupancy);
        }
        leaseVms.waitsFor = waitsFor(obstacles, vacating);
        leaseVms.waitingSince = isClear ? NEVER : Math.min(leaseVms.waitingSince, clock.millis());
        if (!obstacles.isEmpty()) {
            blocked(leaseVms, obstacles.keySet());
        } else if (!away.isEmpty()) {
            waitForLeavers(leaseVms, vacating, wanted, occupancy);
        }
    }

    /** Some VMs cannot be made to leave, and then the host is as good as closed. */
    private void waitForLeavers(
            LeaseVms leaseVms, Set<String> vacating, Map<String, Capacity> wanted, Occupancy occupancy) {
        Slot slot = leaseVms.lease().slot();
        boolean hasLostHalf = clock.millis() - Math.max(1000, 500 * slot.runSeconds()) >= leaseVms.waitingSince;
        if ((hasWaited(leaseVms, 1) || hasLostHalf) && leaseVms.lease().type() != LeaseType.BEST_EFFORT) {
            vacating.forEach(host -> evict(host, requireNonNull(wanted.get(host)), leaseVms, occupancy));
        }
        boolean hasHadItsChance = isLate(leaseVms.lease())
                && clock.wallSeconds() - leaseVms.lease().slot().runStart() > LAST_CHANCE_SECONDS;
        if (hasHadItsChance || hasWaited(leaseVms, 2)) {
            leaseVms.waitsFor = vacating.isEmpty() ? "its disks were not ready" : leaseVms.waitsFor;
            blocked(leaseVms, vacating);
        }
    }

    private boolean isLate(Lease lease) {
        return clock.wallSeconds() >= lease.slot().runEnd() - LAST_CHANCE_SECONDS;
    }

    private void start(List<Vm> ready, Predicate<String> isClear, Occupancy occupancy) {
        for (Vm vm : ready) {
            String host = starter.plannedHost(vm);
            if (isClear.test(host) && vm.leaseVms.consultations == 0) {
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
    private @Nullable String obstacle(LeaseVms leaseVms, String host, Capacity size, Occupancy occupancy) {
        Survey.Host report = poller.host(host);
        if (report.status() != HostCondition.Status.OPEN) {
            return report.problem();
        }
        if (!hypervisor.satisfies(host, hypervisor.constraintOf(leaseVms.lease().request()))) {
            return hypervisor.whyUnsatisfied();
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

    private boolean hasWaited(LeaseVms leaseVms, int graces) {
        return clock.millis() - graces * timeouts.grace() >= leaseVms.waitingSince;
    }

    /** The promise wins: as many VMs as must go are destroyed, those first that lose nothing by it. */
    private void evict(String host, Capacity size, LeaseVms winner, Occupancy occupancy) {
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
            if (!vm.host.equals(host) || !vm.mayBeUp() || (isIdle && !poller.isFresh(host, vm.settledAt))) {
                continue;
            }
            boolean isBusy = !isIdle || (vm.seen != null && vm.seen.status() == VmObservation.Status.BUSY);
            if (vm.phase == Vm.Phase.STOPPING || (vm.goal() == Goal.OFF && isIdle)) {
                vm.askedToStopAt = Long.MIN_VALUE;
            } else if (!isBusy || hypervisor.isExclusive()) {
                stopper.destroy(vm);
                failureHandler.startOver(
                        vm.leaseVms,
                        new BitSet(),
                        vm + " was too slow to leave " + host + " for lease " + winner.id + ", and is destroyed");
            }
        }
    }

    /** A best-effort lease returns to the queue. A promise moves if it can, or waits while its slot lasts. */
    private void blocked(LeaseVms leaseVms, Set<String> hosts) {
        Lease lease = leaseVms.lease();
        boolean isUp = leaseVms.members().stream()
                .anyMatch(
                        vm -> vm.phase == Vm.Phase.UP && starter.plannedHost(vm).equals(vm.host));
        BitSet avoided = registry.numbers(hosts.stream());
        String reason = "it could not start: " + leaseVms.waitsFor;
        if (isUp || leaseVms.consultations > 0) {
            return;
        }
        // A VM that has gone down since it resumed has nothing to resume from.
        boolean keepsMemory = leaseVms.members().stream().noneMatch(vm -> vm.isInterrupted);
        boolean isLate = isLate(lease);
        boolean isBestEffort = lease.type() == LeaseType.BEST_EFFORT;
        if (isBestEffort ? isLate || hasWaited(leaseVms, 1) : isLate && lease.type() == LeaseType.DEADLINE) {
            log.incidentOnce(leaseVms, reason + (isBestEffort ? "; it is queued again" : "; it is planned again"));
            leaseVms.waitingSince = NEVER;
            failureHandler.consult(
                    leaseVms, scheduler -> scheduler.correct().planAgain(leaseVms.id, avoided, keepsMemory, reason));
        } else if (isLate && leaseVms.vms.stream().noneMatch(vm -> vm.hasRun)) {
            failureHandler.fail(leaseVms, reason);
        } else if (!isBestEffort && clock.millis() >= leaseVms.tryElsewhereAt) {
            leaseVms.tryElsewhereAt = clock.millis() + timeouts.poll();
            log.incidentOnce(leaseVms, "it is held up: " + leaseVms.waitsFor);
            // Other hosts are no help against one that only has its disk.
            if (leaseVms.members().stream().anyMatch(vm -> hosts.contains(starter.plannedHost(vm)))) {
                failureHandler.consult(
                        leaseVms, scheduler -> scheduler.correct().tryElsewhere(leaseVms.id, avoided, keepsMemory));
            }
        }
    }
}
