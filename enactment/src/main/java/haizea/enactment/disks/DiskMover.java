package haizea.enactment.disks;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNullElse;

import haizea.enactment.act.Actions;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a VM's disk to where it will start: its own disk, or a copy of the kept one that its lease starts from. */
public final class DiskMover {
    /** A VM's own disk may still be needed where it is, so it leaves a host only this long before a maintenance. */
    private static final long NOTICE_SECONDS = 3600;

    private static final long LOOK_MILLIS = 1000;

    private final Hypervisor hypervisor;
    private final SchedulerPort port;
    private final SupervisorClock clock;
    private final IncidentLog log;
    private final HostPoller poller;
    private final Actions actions;
    private final HostRegistry registry;
    private final DiskLocator locator;
    private final IntFunction<@Nullable LeaseVms> leases;
    private Map<String, Long> closings = Map.of();
    private long closingsDueAt = Long.MIN_VALUE;

    public DiskMover(
            Hypervisor hypervisor,
            SchedulerPort port,
            SupervisorClock clock,
            IncidentLog log,
            HostPoller poller,
            Actions actions,
            HostRegistry registry,
            DiskLocator locator,
            IntFunction<@Nullable LeaseVms> leases) {
        this.hypervisor = hypervisor;
        this.port = port;
        this.clock = clock;
        this.log = log;
        this.poller = poller;
        this.actions = actions;
        this.registry = registry;
        this.locator = locator;
        this.leases = leases;
    }

    /** The VM of an earlier lease whose disk this one begins with, until it has its own. */
    @Nullable
    public Vm originOf(Vm vm) {
        int from = vm.originLease();
        LeaseVms origin = from == 0 ? null : leases.apply(from);
        return origin == null ? null : origin.vms.get(vm.number % origin.vms.size());
    }

    /** Whether it should start from another lease's disk, which is no longer kept. */
    public boolean hasLostItsOrigin(Vm vm) {
        Vm origin = originOf(vm);
        return vm.originLease() != 0 && (origin == null || origin.phase == Vm.Phase.GONE);
    }

    /** The host that has the disk that it will start from, or empty. */
    public String holder(Vm vm) {
        return hypervisor.disks().isEmpty() || vm.hasEnded() ? "" : requireNonNullElse(originOf(vm), vm).host;
    }

    /** The host that its disk must first be copied from, or null. */
    @Nullable
    public String sourceFor(Vm vm, String to) {
        String from = holder(vm);
        return from.isEmpty() || (originOf(vm) == null && locator.isHome(vm, to)) ? null : from;
    }

    /** Begins the copy, if both hosts are ready for it. */
    public void copy(Vm vm, String to, Consumer<Exception> onFailure) {
        Vm source = requireNonNullElse(originOf(vm), vm);
        String from = source.host;
        if (!source.isKnown
                || !poller.isFresh(from, 0)
                || !poller.isInTouch(from)
                || !poller.isOpen(to)
                || !locator.maySendTo(vm, to)
                || !actions.hasTurn(Actions.Kind.COPY, to)) {
            return;
        }
        Guest guest = vm.guest();
        Disks disks = hypervisor.disks().orElseThrow();
        actions.begin(Actions.Kind.COPY, to, vm, () -> disks.copy(source.name, from, guest, to), (failure, millis) -> {
            if (failure == null) {
                poller.lookAgainAt(from);
                vm.moveTo(to);
                vm.mayHaveRun |= guest.hasRun();
            } else {
                onFailure.accept(failure);
            }
        });
    }

    /** For a VM that waits for its next run: takes its disk off a host that may soon be switched off. */
    public void evacuate(Vm vm) {
        if (clock.millis() >= closingsDueAt) {
            closingsDueAt = clock.millis() + LOOK_MILLIS;
            closings = port.closings();
        }
        Long closesAt = closings.isEmpty() ? null : closings.get(holder(vm));
        if (closesAt == null || (originOf(vm) == null && closesAt > clock.wallSeconds() + NOTICE_SECONDS)) {
            return;
        }
        String from = holder(vm);
        candidates(vm)
                .filter(to -> !to.equals(from) && closings.getOrDefault(to, NEVER) > closesAt && poller.isOpen(to))
                .filter(to -> !vm.saved || hypervisor.mayMove(from, to))
                .findFirst()
                .ifPresent(to -> {
                    if (sourceFor(vm, to) == null) {
                        vm.moveTo(to);
                    } else {
                        copy(
                                vm,
                                to,
                                failure -> log.incidentOnce(
                                        vm.leaseVms, FailureHandler.failed(vm, Actions.Kind.COPY, from, failure)));
                    }
                });
    }

    private Stream<String> candidates(Vm vm) {
        return vm.leaseVms.lease().plan().isEmpty()
                ? poller.reportedHosts().stream()
                        .sorted()
                        .filter(host -> !poller.host(host).isLowOnSpace())
                : Stream.of(registry.name(vm.leaseVms.plannedHost(vm)));
    }
}
