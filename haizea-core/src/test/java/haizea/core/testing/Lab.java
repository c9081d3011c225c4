package haizea.core.testing;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.accounting.Accounting;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Observers;
import haizea.core.accounting.Probe;
import haizea.core.accounting.Step;
import haizea.core.accounting.probes.ProbeKind;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LoadLimit;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.placement.HostSelection;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.TaskMapper;
import haizea.core.policy.Admission;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.policy.Limits;
import haizea.core.policy.Policies;
import haizea.core.policy.Preemption;
import haizea.core.policy.PreemptionPolicy;
import haizea.core.policy.PricingPolicy;
import haizea.core.policy.QueueOrder;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.OverheadRates;
import haizea.core.scheduling.settings.PlacementSettings;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A site for tests: set its fields, then drive it. Records what happened through the real accounting. */
public final class Lab implements Ledger {
    public static final Capacity VM = Capacity.of(100, 1024);

    public Nodes hosts = Nodes.of(4, VM);
    public int reservations = 1;
    public SchedulerSettings.Suspension suspension = SchedulerSettings.Suspension.ALL;
    public SchedulerSettings.Migration migration = SchedulerSettings.Migration.YES;
    public OptionalLong forcedThreshold = OptionalLong.empty();
    public boolean oneDisk;
    public long commandSeconds;
    public long shutdownSeconds;
    public long marginSeconds;
    public SchedulerSettings.DeadlinePlanning planning = SchedulerSettings.DeadlinePlanning.BACKFILL;
    public ImageSettings images = ImageSettings.UNMANAGED;
    public PricingPolicy pricing = PricingPolicy.constant(0);
    public OptionalLong fixedDiskSeconds = OptionalLong.empty();
    public AdmissionPolicy admission = Admission.ACCEPT_ALL;
    public PreemptionPolicy preemption = Preemption.RESERVATIONS_PREEMPT;
    public PlacementModule hostSelection = HostSelection.GREEDY;
    public TaskMapper mapper;
    public Function<Site, QueueOrder> order = site -> QueueOrder.FCFS;
    public Limits limits = Limits.NONE;
    public LoadLimit limit;

    public final List<Step> steps = new ArrayList<>();
    public final Map<Integer, Lease> leases = new TreeMap<>();
    public final List<Probe> watchers = new ArrayList<>();
    private Scheduler scheduler;

    public static Limits.Allowance allowance(String account, long vms, long vmHours) {
        return new Limits.Allowance(
                NEVER,
                NEVER,
                true,
                1,
                List.of(new Limits.Account(
                        account, new Limits.Bounds(vms, Map.of()), 1, new Limits.Bounds(vmHours, Map.of()))));
    }

    public SchedulerSettings settings() {
        OverheadRates.DiskRate disk = new OverheadRates.DiskRate(32, fixedDiskSeconds);
        return new SchedulerSettings(
                reservations,
                suspension,
                new SchedulerSettings.GapThreshold(1, forcedThreshold),
                migration,
                planning,
                new OverheadRates(disk, disk, oneDisk, commandSeconds, shutdownSeconds, marginSeconds, 100),
                images,
                new PlacementSettings(hostSelection, mapper, 900, 300, 600, 2),
                new Policies(admission, preemption, pricing, order.apply(new Site(hosts)), limits));
    }

    public Scheduler scheduler() {
        if (scheduler == null) {
            Site site = site();
            watchers.add(new Accounting(this, List.of(ProbeKind.SCHEDULE), site, settings(), 0));
            Observers observers = new Observers(watchers);
            scheduler = new Scheduler(site, settings(), 0, (before, after, now) -> {
                leases.put(after.id(), after);
                observers.leaseChanged(before, after, now);
            });
        }
        return scheduler;
    }

    public Lab at(long time) {
        scheduler().advanceTo(time);
        scheduler().settle();
        return this;
    }

    public Lease submit(Timing timing, Nodes vms, boolean preemptible) {
        return submit(LeaseRequest.of(0, timing, vms, preemptible));
    }

    public Lease submit(LeaseRequest request) {
        int id = leases.size() + 1;
        scheduler().submit(request.withId(id));
        scheduler().settle();
        return leases.get(id);
    }

    public Lease submit(String user, Timing timing, int vms) {
        return submit(request(user, timing, Nodes.of(vms, VM)));
    }

    public static LeaseRequest request(String user, Timing timing, Nodes vms) {
        return LeaseRequest.of(0, timing, vms, timing.type() == LeaseType.BEST_EFFORT)
                .ownedBy(user);
    }

    /** Returns why not, if it is refused. */
    public Optional<String> change(int id, UnaryOperator<LeaseRequest> change) {
        Optional<String> refusal = scheduler().change(id, change).map(Outcome::reason);
        scheduler().settle();
        return refusal;
    }

    public static UnaryOperator<LeaseRequest> lasting(long seconds) {
        return request -> request.with(request.timing().lasting(seconds), request.nodes());
    }

    public static UnaryOperator<LeaseRequest> sized(int vms) {
        return request ->
                request.with(request.timing(), Nodes.of(vms, request.nodes().get(0)));
    }

    /** As a server does after a fault, a new scheduler takes over these leases. Steps are no longer recorded. */
    public void restart(Map<Integer, Lease> stored, long storedAt, long now) {
        Map<Integer, Lease> copy = new TreeMap<>(stored);
        leases.clear();
        leases.putAll(copy);
        scheduler = new Scheduler(site(), settings(), now, (before, after, time) -> leases.put(after.id(), after));
        scheduler.restore(
                copy.values().stream()
                        .filter(lease -> lease.stage() != Stage.FINISHED)
                        .toList(),
                storedAt);
        scheduler.settle();
    }

    private Site site() {
        return limit == null ? new Site(hosts) : new Site(hosts).limitedTo(limit);
    }

    public Lease bestEffort(int vms, long seconds) {
        return submit(Timing.bestEffort(scheduler().now(), seconds), Nodes.of(vms, VM), true);
    }

    public Lease reserve(int vms, long start, long seconds) {
        return submit(Timing.reservation(scheduler().now(), start, seconds), Nodes.of(vms, VM), false);
    }

    public Lease byDeadline(int vms, long start, long seconds, long deadline) {
        return submit(Timing.byDeadline(scheduler().now(), start, seconds, deadline), Nodes.of(vms, VM), true);
    }

    public void endEarly(int id) {
        assertThat(scheduler().endEarly(id)).isTrue();
        scheduler().settle();
    }

    public void cancel(int id) {
        assertThat(scheduler().cancel(id)).isTrue();
        scheduler().settle();
    }

    public Lab finish() {
        while (scheduler().nextEvent() != NEVER) {
            at(scheduler().nextEvent());
        }
        return this;
    }

    public LeaseState state(int id) {
        return leases.get(id).state();
    }

    /** Each lease's first start, in order of id. */
    public List<Long> starts() {
        return finish().leases.values().stream()
                .map(lease -> lease.progress().firstStart())
                .toList();
    }

    /** Such as {@code run 0-1768}, without saying which VMs. */
    public List<String> story(int id) {
        return finish().steps.stream()
                .filter(step -> step.lease() == id)
                .map(step -> step.phase().label() + " " + step.start() + "-" + step.end())
                .distinct()
                .toList();
    }

    @Override
    public void step(Step step) {
        steps.add(step);
    }
}
