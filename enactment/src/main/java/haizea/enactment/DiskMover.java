package haizea.enactment;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a VM's disk to where it will start: its own disk, or a copy of the kept one that its lease starts from. */
final class DiskMover {
    /** A VM's own disk may still be needed where it is, so it leaves a host only this long before a maintenance. */
    private static final long NOTICE_SECONDS = 3600;

    private static final long LOOK_MILLIS = 1000;

    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final Roster roster;
    private final DiskLocator locator;
    private final IntFunction<@Nullable Tenancy> tenancies;
    private Map<String, Long> closings = Map.of();
    private long closingsDueAt = Long.MIN_VALUE;

    DiskMover(
            Workshop shop,
            Watch watch,
            Actions actions,
            Roster roster,
            DiskLocator locator,
            IntFunction<@Nullable Tenancy> tenancies) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.roster = roster;
        this.locator = locator;
        this.tenancies = tenancies;
    }

    /** The VM of an earlier lease whose disk this one begins with, until it has its own. */
    @Nullable
    Vm originOf(Vm vm) {
        int from = vm.originLease();
        Tenancy origin = from == 0 ? null : tenancies.apply(from);
        return origin == null ? null : origin.vms.get(vm.number % origin.vms.size());
    }

    /** Whether it should start from another lease's disk, which is no longer kept. */
    boolean hasLostItsOrigin(Vm vm) {
        Vm origin = originOf(vm);
        return vm.originLease() != 0 && (origin == null || origin.phase == Vm.Phase.GONE);
    }

    /** The host that has the disk that it will start from, or empty. */
    String holder(Vm vm) {
        return shop.hypervisor().disks().isEmpty() || vm.hasEnded() ? "" : requireNonNullElse(originOf(vm), vm).host;
    }

    /** The host that its disk must first be copied from, or null. */
    @Nullable
    String sourceFor(Vm vm, String to) {
        String from = holder(vm);
        return from.isEmpty() || (originOf(vm) == null && locator.isHome(vm, to)) ? null : from;
    }

    /** Begins the copy, if both hosts are ready for it. */
    void copy(Vm vm, String to, Consumer<Exception> onFailure) {
        Vm source = requireNonNullElse(originOf(vm), vm);
        String from = source.host;
        if (!source.isKnown
                || !watch.isFresh(from, 0)
                || !watch.isInTouch(from)
                || !watch.isOpen(to)
                || !locator.maySendTo(vm, to)
                || !actions.hasTurn(Actions.Kind.COPY, to)) {
            return;
        }
        Guest guest = vm.guest();
        Disks disks = shop.hypervisor().disks().orElseThrow();
        actions.begin(Actions.Kind.COPY, to, vm, () -> disks.copy(source.name, from, guest, to), (failure, millis) -> {
            if (failure == null) {
                watch.lookAgainAt(from);
                vm.moveTo(to);
                vm.mayHaveRun |= guest.hasRun();
            } else {
                onFailure.accept(failure);
            }
        });
    }

    /** For a VM that waits for its next run: takes its disk off a host that may soon be switched off. */
    void evacuate(Vm vm) {
        if (shop.now() >= closingsDueAt) {
            closingsDueAt = shop.now() + LOOK_MILLIS;
            closings = shop.desk().closings();
        }
        Long closesAt = closings.isEmpty() ? null : closings.get(holder(vm));
        if (closesAt == null || (originOf(vm) == null && closesAt > shop.wallSeconds() + NOTICE_SECONDS)) {
            return;
        }
        String from = holder(vm);
        candidates(vm)
                .filter(to -> !to.equals(from) && closings.getOrDefault(to, NEVER) > closesAt && watch.isOpen(to))
                .filter(to -> !vm.saved || shop.hypervisor().mayMove(from, to))
                .findFirst()
                .ifPresent(to -> {
                    if (sourceFor(vm, to) == null) {
                        vm.moveTo(to);
                    } else {
                        copy(
                                vm,
                                to,
                                failure -> shop.incidentOnce(
                                        vm.tenancy, Mishaps.failed(vm, Actions.Kind.COPY, from, failure)));
                    }
                });
    }

    private Stream<String> candidates(Vm vm) {
        return vm.tenancy.lease().plan().isEmpty()
                ? watch.reportedHosts().stream()
                        .sorted()
                        .filter(host -> !watch.host(host).isLowOnSpace())
                : Stream.of(roster.name(vm.tenancy.plannedHost(vm)));
    }
}
