package haizea.core.scheduling;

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
import haizea.core.lease.LoadLimit;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.placement.HostSelection;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.TaskMapper;
import haizea.core.policy.Admission;
import haizea.core.policy.Limits;
import haizea.core.policy.Policies;
import haizea.core.policy.Preemption;
import haizea.core.policy.PricingPolicy;
import haizea.core.policy.QueueOrder;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.OverheadRates;
import haizea.core.scheduling.settings.PlacementSettings;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;

/** A site for tests: set its fields, then drive it. Records what happened through the real accounting. */
final class Lab implements Ledger {
    static final Capacity VM = Capacity.of(100, 1024);

    Nodes hosts = Nodes.of(4, VM);
    int reservations = 1;
    SchedulerSettings.Suspension suspension = SchedulerSettings.Suspension.ALL;
    SchedulerSettings.Migration migration = SchedulerSettings.Migration.YES;
    OptionalLong forcedThreshold = OptionalLong.empty();
    boolean oneDisk;
    long commandSeconds;
    long shutdownSeconds;
    long marginSeconds;
    SchedulerSettings.DeadlinePlanning planning = SchedulerSettings.DeadlinePlanning.BACKFILL;
    ImageSettings images = ImageSettings.UNMANAGED;
    PricingPolicy pricing = PricingPolicy.constant(0);
    OptionalLong fixedDiskSeconds = OptionalLong.empty();
    Admission admission = Admission.ACCEPT_ALL;
    Preemption preemption = Preemption.RESERVATIONS_PREEMPT;
    PlacementModule hostSelection = HostSelection.GREEDY;
    TaskMapper mapper;
    Function<Site, QueueOrder> order = site -> QueueOrder.FCFS;
    Limits limits = Limits.NONE;
    LoadLimit limit;

    final List<Step> steps = new ArrayList<>();
    final Map<Integer, Lease> leases = new TreeMap<>();
    final List<Probe> watchers = new ArrayList<>();
    private Scheduler scheduler;

    static Limits.Allowance allowance(String account, long vms, long vmHours) {
        return new Limits.Allowance(
                NEVER,
                NEVER,
                true,
                1,
                List.of(new Limits.Account(
                        account, new Limits.Bounds(vms, Map.of()), 1, new Limits.Bounds(vmHours, Map.of()))));
    }

    SchedulerSettings settings() {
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

    Scheduler scheduler() {
        if (scheduler == null) {
            Site site = limit == null ? new Site(hosts) : new Site(hosts).limitedTo(limit);
            watchers.add(new Accounting(this, List.of(ProbeKind.SCHEDULE), site, settings(), 0));
            Observers observers = new Observers(watchers);
            scheduler = new Scheduler(site, settings(), 0, (before, after, now) -> {
                leases.put(after.id(), after);
                observers.leaseChanged(before, after, now);
            });
        }
        return scheduler;
    }

    Lab at(long time) {
        scheduler().advanceTo(time);
        scheduler().settle();
        return this;
    }

    Lease submit(Timing timing, Nodes vms, boolean preemptible) {
        return submit(LeaseRequest.of(0, timing, vms, preemptible));
    }

    Lease submit(LeaseRequest request) {
        int id = leases.size() + 1;
        scheduler().submit(request.withId(id));
        scheduler().settle();
        return leases.get(id);
    }

    Lease bestEffort(int vms, long seconds) {
        return submit(Timing.bestEffort(scheduler().now(), seconds), Nodes.of(vms, VM), true);
    }

    Lease reserve(int vms, long start, long seconds) {
        return submit(Timing.reservation(scheduler().now(), start, seconds), Nodes.of(vms, VM), false);
    }

    Lease byDeadline(int vms, long start, long seconds, long deadline) {
        return submit(Timing.byDeadline(scheduler().now(), start, seconds, deadline), Nodes.of(vms, VM), true);
    }

    void endEarly(int id) {
        assertThat(scheduler().endEarly(id)).isTrue();
        scheduler().settle();
    }

    void cancel(int id) {
        assertThat(scheduler().cancel(id)).isTrue();
        scheduler().settle();
    }

    Lab finish() {
        while (scheduler().nextEvent() != NEVER) {
            at(scheduler().nextEvent());
        }
        return this;
    }

    LeaseState state(int id) {
        return leases.get(id).state();
    }

    /** Each lease's first start, in order of id. */
    List<Long> starts() {
        return finish().leases.values().stream()
                .map(lease -> lease.progress().firstStart())
                .toList();
    }

    /** Such as {@code run 0-1768}, without saying which VMs. */
    List<String> story(int id) {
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
