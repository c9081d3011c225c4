package haizea.enactment;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.enactment.act.Actions;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.disks.DiskCleaner;
import haizea.enactment.disks.DiskLocator;
import haizea.enactment.disks.DiskMover;
import haizea.enactment.disks.ImageCleaner;
import haizea.enactment.disks.UnclaimedDisks;
import haizea.enactment.model.Goal;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SiteView;
import haizea.enactment.model.Stored;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Timeouts;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.observe.Occupancy;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.enactment.spi.VmObservation;
import haizea.enactment.store.Restoration;
import haizea.enactment.store.SupervisorStore;
import haizea.enactment.vms.Reconciler;
import haizea.enactment.vms.StrayStopper;
import haizea.enactment.vms.VmController;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the real VMs follow the stored leases. Each step compares what the plan wants with what the surveys show, so a
 * late action, a failed one and a restart of the server all need the same thing: another step. Like the scheduler it
 * is a state machine on one thread, whose driver owns the clock and the other threads.
 */
public final class Supervisor {
    private static final long LOAD_REPORT_MILLIS = 10_000;

    /** A shorter run might never see its VMs up, however often it was tried. */
    private static final long USUAL_BOOT_SECONDS = 10;

    private final Hypervisor hypervisor;
    private final SchedulerPort port;
    private final SupervisorClock clock;
    private final SupervisorExecutors executors;

    private final HostPoller poller;
    private final Actions actions;
    private final HostRegistry registry;
    private final SiteViewBuilder siteViews;
    private final VmController controller;
    private final FailureHandler failureHandler;
    private final Restoration restoration;
    private final Reconciler reconciler;
    private final StrayStopper strayStopper;
    private final DiskCleaner diskCleaner;
    private final ImageCleaner imageCleaner;
    private final UnclaimedDisks unclaimed;
    private final VmRequests requests;
    private final List<Consumer<Boolean>> awaitingStorage = new ArrayList<>();
    private final SupervisorStore store;
    private final NavigableMap<Integer, LeaseVms> leases = new TreeMap<>();
    private @Nullable SiteView proposed;
    private volatile @Nullable SiteView published;
    /** Until steering begins: the VMs whose start was stored, and that their hosts do not have. */
    private volatile Set<String> neverArrived = Set.of();

    private volatile boolean isSteering;
    private boolean hasLooked;
    private long loadsDueAt = Long.MIN_VALUE;

    public Supervisor(
            Hypervisor hypervisor,
            SchedulerPort port,
            Timeouts timeouts,
            SupervisorClock clock,
            SupervisorExecutors executors,
            ImageSettings images,
            Supplier<String> passwords) {
        this.hypervisor = hypervisor;
        this.port = port;
        this.clock = clock;
        this.executors = executors;
        IncidentLog log = new IncidentLog(port, clock);
        poller = new HostPoller(timeouts, clock, executors, log, hypervisor.open(port));
        registry = new HostRegistry(port.records());
        failureHandler = new FailureHandler(port, timeouts, clock, executors, log, registry);
        actions = new Actions(hypervisor, timeouts, clock, executors, log, poller, failureHandler);
        store = new SupervisorStore(hypervisor, port, executors, registry);
        restoration = new Restoration(hypervisor, port, poller);
        DiskLocator locator = new DiskLocator(hypervisor, log, poller, actions, restoration);
        DiskMover mover = new DiskMover(hypervisor, port, clock, log, poller, actions, registry, locator, leases::get);
        siteViews = new SiteViewBuilder(hypervisor, log, poller, registry, mover);
        reconciler = new Reconciler(hypervisor, log, poller, failureHandler, locator, restoration);
        controller = new VmController(
                hypervisor,
                port,
                timeouts,
                clock,
                executors,
                log,
                poller,
                actions,
                registry,
                locator,
                mover,
                passwords);
        strayStopper = new StrayStopper(hypervisor, timeouts, clock, log, poller, actions);
        imageCleaner = new ImageCleaner(hypervisor, clock, poller, actions, registry, images);
        diskCleaner = new DiskCleaner(hypervisor, clock, log, poller, actions, locator, imageCleaner::lookSoon);
        unclaimed = new UnclaimedDisks(hypervisor, clock, log, poller, leases.values());
        requests = new VmRequests(hypervisor, leases, poller, diskCleaner, mover);
        store.read().forEach(leaseVms -> leases.put(leaseVms.id, leaseVms));
        port.unfinished().forEach(lease -> leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease));
    }

    /**
     * The hosts as last stored; null until the first surveys are in, and while there is no host. Any thread may ask.
     */
    public @Nullable SiteView site() {
        return published;
    }

    /**
     * Empty until each source has had its chance, which is longer while no host is known; then what kept any from
     * answering.
     */
    public Optional<List<String>> firstProblems() {
        return hasLooked && Objects.equals(proposed, published) ? Optional.of(poller.problems()) : Optional.empty();
    }

    /** Until the scheduler has caught up with the time and said so, the stored plans are out of date. */
    public void beginSteering() {
        isSteering = true;
        hypervisor.begin();
    }

    /** For each change, once it is stored. */
    public void leaseChanged(Lease before, Lease after) {
        imageCleaner.leaseChanged(before, after);

        if (after.stage() != Stage.FINISHED && hypervisor.hasVms(after.request())) {
            leases.computeIfAbsent(after.id(), id -> new LeaseVms(after, hypervisor));
        }
        LeaseVms leaseVms = leases.get(after.id());
        if (leaseVms != null) {
            failureHandler.contain(leaseVms, () -> {
                leaseVms.follow(after, hypervisor);
                hypervisor.follow(after);
            });
        }
    }

    /** Whether there is anything to start for the lease. Any thread may ask. */
    public boolean hasVms(Lease lease) {
        return hypervisor.hasVms(lease.request());
    }

    /** The listener hears whether all that is known at the next step could be stored. */
    public void afterStoring(Consumer<Boolean> listener) {
        awaitingStorage.add(listener);
    }
    /** By what is stored, which a start is before it begins. Any thread may ask. */
    public boolean cameUp(Lease lease) {
        List<Stored.Vm> stored = port.records()
                .get(Stored.VMS.key(lease.id()))
                .map(Stored.Vms::vms)
                .orElse(List.of());
        return !hypervisor.hasVms(lease.request())
                || stored.stream()
                        .anyMatch(
                                vm -> Vm.cameUp(vm) && !neverArrived.contains(vm.name()) && !isStillBooting(vm, lease));
    }

    private boolean isStillBooting(Stored.Vm vm, Lease lease) {
        return isSteering
                && Vm.Phase.valueOf(vm.phase()) == Vm.Phase.STARTING
                && !vm.hasRun()
                && lease.slot().runSeconds() >= USUAL_BOOT_SECONDS;
    }

    public void lookAgain(String source) {
        poller.lookAgain(source);
    }

    public void step() {
        actions.endOverdue();
        SiteView view = poller.hasHeardAll() ? siteViews.view(leases.values()) : null;
        hasLooked = !poller.isStillAsking() || (view != null && view.hosts().totalCpu() > 0);
        neverArrived = isSteering ? Set.of() : findNeverArrived();
        boolean steers = isSteering && poller.hasHeardAll();
        if (steers) {
            steer();
        }
        restoration.update(store, steers);
        CompletableFuture<?> stored = store.write(leases.values());
        actions.releaseAfter(stored);
        for (Consumer<Boolean> waiter : awaitingStorage) {
            var unused = stored.whenComplete((result, failure) -> waiter.accept(failure == null));
        }
        awaitingStorage.clear();

        proposed = view;
        if (view != null && !view.equals(published)) {
            // A host's number is stored before any plan uses it.
            var unused = stored.thenRunAsync(() -> publish(view), executors.inbox());
        }
        poller.beginSurveys(this::leased);
    }

    private Set<String> findNeverArrived() {
        return leases.values().stream()
                .flatMap(leaseVms -> leaseVms.vms.stream())
                .filter(vm -> vm.phase == Vm.Phase.STARTING
                        && poller.isFresh(vm.host, 0)
                        && poller.observations(vm.name, 0).isEmpty())
                .map(vm -> vm.name)
                .collect(Collectors.toSet());
    }

    private void publish(SiteView view) {
        if (view.equals(proposed) || published == null) {
            published = view;
        }
    }

    private void steer() {
        // All are reconciled before any is steered, so that room which has come free is seen.
        forEach(leases.values(), leaseVms -> leaseVms.vms.forEach(vm -> vm.isKnown = reconciler.reconcile(vm)));
        List<VmObservation> strays = hypervisor.isExclusive() ? strays() : List.of();
        strayStopper.stop(strays);
        Occupancy occupancy = new Occupancy(poller, leases.values(), strays, restoration.awaitedHosts());
        // Those that leave go first, so that they get their turns at the hosts.
        forEach(
                leases.values().stream()
                        .sorted(Comparator.comparing(leaseVms -> leaseVms.goal() == Goal.RUNNING))
                        .toList(),
                leaseVms -> controller.steer(leaseVms, occupancy));
        Set<Integer> origins = new HashSet<>();
        forEach(leases.values(), leaseVms -> leaseVms.members().forEach(vm -> origins.add(vm.originLease())));
        forEach(List.copyOf(leases.values()), leaseVms -> {
            diskCleaner.tidy(leaseVms, leaseVms.readers > 0 || origins.contains(leaseVms.id));
            if (diskCleaner.hasLeftNothing(leaseVms)) {
                leases.remove(leaseVms.id);
                store.forget(leaseVms);
            }
        });
        unclaimed.logNewOnes();
        imageCleaner.dropImages(leases.values());
        reportLoads();
    }

    private void forEach(Collection<LeaseVms> some, Consumer<LeaseVms> work) {
        some.forEach(leaseVms -> failureHandler.contain(leaseVms, () -> work.accept(leaseVms)));
    }

    private List<VmObservation> strays() {
        Set<String> names = new HashSet<>();
        List<VmObservation> strays = new ArrayList<>();
        for (LeaseVms leaseVms : leases.values()) {
            leaseVms.vms.stream().filter(vm -> vm.phase != Vm.Phase.GONE).forEach(vm -> {
                names.add(vm.name);
                strays.addAll(vm.duplicates);
            });
        }
        poller.allObservations()
                .filter(seen -> seen.holdsHost() && !names.contains(seen.name()))
                .forEach(strays::add);
        return strays;
    }

    private Map<String, Capacity> leased() {
        Map<String, Capacity> sizes = new HashMap<>();
        for (LeaseVms leaseVms : leases.values()) {
            for (Vm vm : leaseVms.hasLease() ? leaseVms.vms : List.<Vm>of()) {
                if (vm.phase != Vm.Phase.GONE) {
                    sizes.put(vm.name, vm.size());
                }
            }
        }
        return sizes;
    }

    private void reportLoads() {
        if (clock.millis() < loadsDueAt) {
            return;
        }
        loadsDueAt = clock.millis() + LOAD_REPORT_MILLIS;
        Map<Integer, double[]> loads = new TreeMap<>();
        for (LeaseVms leaseVms : leases.values()) {
            double[] percent = leaseVms.members().stream()
                    .mapToDouble(vm -> vm.hasEnded() ? 0 : vm.seen == null ? -1 : vm.seen.cpuPercent())
                    .toArray();
            if (leaseVms.goal() == Goal.RUNNING && DoubleStream.of(percent).allMatch(figure -> figure >= 0)) {
                loads.put(leaseVms.id, percent);
            }
        }
        if (!loads.isEmpty()) {
            var unused = port.correct(scheduler -> loads.forEach(scheduler::reportLoad));
        }
    }

    /** What owners may ask about their VMs and disks. */
    public VmRequests requests() {
        return requests;
    }

    public UnclaimedDisks unclaimedDisks() {
        return unclaimed;
    }
}
