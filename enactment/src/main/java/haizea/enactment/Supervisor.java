package haizea.enactment;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.formats.io.Json;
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

    private final Workshop shop;

    private final Watch watch;
    private final Actions actions;
    private final Roster roster;
    private final Surveyor surveyor;
    private final Steering steering;
    private final Mishaps mishaps;
    private final Restoration restoration;
    private final Reconciler reconciler;
    private final StrayStopper strayStopper;
    private final DiskCleaner diskCleaner;
    private final ImageCleaner imageCleaner;
    private final UnclaimedDisks unclaimed;
    private final Reception reception;
    private final List<Consumer<Boolean>> awaitingStorage = new ArrayList<>();
    private final Notebook notebook;
    private final NavigableMap<Integer, Tenancy> tenancies = new TreeMap<>();
    private @Nullable SiteView proposed;
    private volatile @Nullable SiteView published;
    /** Until steering begins: the VMs whose start was stored, and that their hosts do not have. */
    private volatile Set<String> neverArrived = Set.of();

    private volatile boolean isSteering;
    private boolean hasLooked;
    private long loadsDueAt = Long.MIN_VALUE;

    public Supervisor(Workshop shop, ImageSettings images, Supplier<String> passwords) {
        this.shop = shop;
        watch = new Watch(shop, shop.hypervisor().open(shop.desk()));
        roster = new Roster(shop.desk().notes(Stored.HOSTS).get(Stored.HOSTS));
        mishaps = new Mishaps(shop, roster);
        actions = new Actions(shop, watch, mishaps);
        notebook = new Notebook(shop, roster);
        restoration = new Restoration(shop, watch);
        DiskLocator locator = new DiskLocator(shop, watch, actions, restoration);
        DiskMover mover = new DiskMover(shop, watch, actions, roster, locator, tenancies::get);
        surveyor = new Surveyor(shop, watch, roster, mover);
        reconciler = new Reconciler(shop, watch, mishaps, locator, restoration);
        steering = new Steering(shop, watch, actions, roster, locator, mover, passwords);
        strayStopper = new StrayStopper(shop, watch, actions);
        imageCleaner = new ImageCleaner(shop, watch, actions, roster, images);
        diskCleaner = new DiskCleaner(shop, watch, actions, locator, imageCleaner::lookSoon);
        unclaimed = new UnclaimedDisks(shop, watch, tenancies.values());
        reception = new Reception(tenancies, watch, diskCleaner, mover);
        notebook.read().forEach(tenancy -> tenancies.put(tenancy.id, tenancy));
        shop.desk()
                .unfinished()
                .forEach(lease -> leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease));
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
        return hasLooked && Objects.equals(proposed, published) ? Optional.of(watch.problems()) : Optional.empty();
    }

    /** Until the scheduler has caught up with the time and said so, the stored plans are out of date. */
    public void beginSteering() {
        isSteering = true;
        shop.hypervisor().begin();
    }

    /** For each change, once it is stored. */
    public void leaseChanged(Lease before, Lease after) {
        imageCleaner.leaseChanged(before, after);
        if (after.stage() != Stage.FINISHED && shop.hypervisor().hasVms(after.request())) {
            tenancies.computeIfAbsent(after.id(), id -> new Tenancy(after, shop.hypervisor()));
        }
        Tenancy tenancy = tenancies.get(after.id());
        if (tenancy != null) {
            mishaps.contain(tenancy, () -> tenancy.follow(after, shop.hypervisor()));
        }
    }

    /** Whether there is anything to start for the lease. Any thread may ask. */
    public boolean hasVms(Lease lease) {
        return shop.hypervisor().hasVms(lease.request());
    }

    /** The listener hears whether all that is known at the next step could be stored. */
    public void afterStoring(Consumer<Boolean> listener) {
        awaitingStorage.add(listener);
    }
    /** By what is stored, which a start is before it begins. Any thread may ask. */
    public boolean cameUp(Lease lease) {
        String key = Stored.VMS + lease.id();
        String note = shop.desk().notes(key).get(key);
        return !shop.hypervisor().hasVms(lease.request())
                || (note != null
                        && Json.read(Stored.Vms.class, note).vms().stream()
                                .anyMatch(vm -> Vm.cameUp(vm)
                                        && !neverArrived.contains(vm.name())
                                        && !isStillBooting(vm, lease)));
    }

    private boolean isStillBooting(Stored.Vm vm, Lease lease) {
        return isSteering
                && Vm.Phase.valueOf(vm.phase()) == Vm.Phase.STARTING
                && !vm.hasRun()
                && lease.slot().runSeconds() >= USUAL_BOOT_SECONDS;
    }

    public void lookAgain(String source) {
        watch.lookAgain(source);
    }

    public void step() {
        actions.endOverdue();
        SiteView view = watch.hasHeardAll() ? surveyor.view(tenancies.values()) : null;
        hasLooked = !watch.isStillAsking() || (view != null && view.hosts().totalCpu() > 0);
        neverArrived = isSteering ? Set.of() : findNeverArrived();
        boolean steers = isSteering && watch.hasHeardAll();
        if (steers) {
            steer();
        }
        restoration.update(notebook, steers);
        CompletableFuture<?> stored = notebook.write(tenancies.values());
        actions.releaseAfter(stored);
        for (Consumer<Boolean> waiter : awaitingStorage) {
            var unused = stored.whenComplete((result, failure) -> waiter.accept(failure == null));
        }
        awaitingStorage.clear();

        proposed = view;
        if (view != null && !view.equals(published)) {
            // A host's number is stored before any plan uses it.
            var unused = stored.thenRunAsync(() -> publish(view), shop.inbox());
        }
        watch.beginSurveys(this::leased);
    }

    private Set<String> findNeverArrived() {
        return tenancies.values().stream()
                .flatMap(tenancy -> tenancy.vms.stream())
                .filter(vm -> vm.phase == Vm.Phase.STARTING
                        && watch.isFresh(vm.host, 0)
                        && watch.sightings(vm.name, 0).isEmpty())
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
        forEach(tenancies.values(), tenancy -> tenancy.vms.forEach(vm -> vm.isKnown = reconciler.reconcile(vm)));
        List<Sighting> strays = shop.hypervisor().isExclusive() ? strays() : List.of();
        strayStopper.stop(strays);
        Occupancy occupancy = new Occupancy(watch, tenancies.values(), strays, restoration.awaitedHosts());
        // Those that leave go first, so that they get their turns at the hosts.
        forEach(
                tenancies.values().stream()
                        .sorted(Comparator.comparing(tenancy -> tenancy.goal() == Goal.RUNNING))
                        .toList(),
                tenancy -> steering.steer(tenancy, occupancy));
        Set<Integer> origins = new HashSet<>();
        forEach(tenancies.values(), tenancy -> tenancy.members().forEach(vm -> origins.add(vm.originLease())));
        forEach(List.copyOf(tenancies.values()), tenancy -> {
            diskCleaner.tidy(tenancy, tenancy.readers > 0 || origins.contains(tenancy.id));
            if (diskCleaner.hasLeftNothing(tenancy)) {
                tenancies.remove(tenancy.id);
                notebook.forget(tenancy);
            }
        });
        unclaimed.logNewOnes();
        imageCleaner.dropImages(tenancies.values());
        reportLoads();
    }

    private void forEach(Collection<Tenancy> some, Consumer<Tenancy> work) {
        some.forEach(tenancy -> mishaps.contain(tenancy, () -> work.accept(tenancy)));
    }

    private List<Sighting> strays() {
        Set<String> names = new HashSet<>();
        List<Sighting> strays = new ArrayList<>();
        for (Tenancy tenancy : tenancies.values()) {
            tenancy.vms.stream().filter(vm -> vm.phase != Vm.Phase.GONE).forEach(vm -> {
                names.add(vm.name);
                strays.addAll(vm.duplicates);
            });
        }
        watch.allSightings()
                .filter(seen -> seen.holdsHost() && !names.contains(seen.name()))
                .forEach(strays::add);
        return strays;
    }

    private Map<String, Capacity> leased() {
        Map<String, Capacity> sizes = new HashMap<>();
        for (Tenancy tenancy : tenancies.values()) {
            for (Vm vm : tenancy.hasLease() ? tenancy.vms : List.<Vm>of()) {
                if (vm.phase != Vm.Phase.GONE) {
                    sizes.put(vm.name, vm.size());
                }
            }
        }
        return sizes;
    }

    private void reportLoads() {
        if (shop.now() < loadsDueAt) {
            return;
        }
        loadsDueAt = shop.now() + LOAD_REPORT_MILLIS;
        Map<Integer, double[]> loads = new TreeMap<>();
        for (Tenancy tenancy : tenancies.values()) {
            double[] percent = tenancy.members().stream()
                    .mapToDouble(vm -> vm.hasEnded() ? 0 : vm.seen == null ? -1 : vm.seen.cpuPercent())
                    .toArray();
            if (tenancy.goal() == Goal.RUNNING && DoubleStream.of(percent).allMatch(figure -> figure >= 0)) {
                loads.put(tenancy.id, percent);
            }
        }
        if (!loads.isEmpty()) {
            var unused = shop.desk().correct(scheduler -> loads.forEach(scheduler::reportLoad));
        }
    }

    /** What owners may ask about their VMs and disks. */
    public Reception reception() {
        return reception;
    }

    public UnclaimedDisks unclaimedDisks() {
        return unclaimed;
    }
}
