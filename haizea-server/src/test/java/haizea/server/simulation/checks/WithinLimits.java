package haizea.server.simulation.checks;

import static haizea.slottable.Interval.NEVER;

import haizea.config.options.Configuration;
import haizea.config.options.LimitOptions;
import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.policy.Limits;
import haizea.server.simulation.StoreCopy;
import haizea.server.simulation.World;
import haizea.server.store.LeaseStore;
import haizea.server.store.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Every stored state is within every limit, whatever the faults. Leases with an override are left out, and so are
 * those that were accepted under another configuration or site.
 */
public final class WithinLimits extends Checker {
    private final World world;
    private final Set<Integer> acceptedEarlier = new HashSet<>();
    private Configuration config;
    private Nodes simulatedHosts;
    private Limits limits;
    private boolean isPinned;

    public WithinLimits(World world) {
        this.world = world;
    }

    /** Holds the server to the limits of today, whatever it is started with. */
    public void pin() {
        limits = LimitOptions.limits(world.config);
        isPinned = true;
    }

    @Override
    public void reopened(LeaseStore store) {
        if (!isPinned
                && (!world.config.equals(config) || !world.simulatedSite.hosts().equals(simulatedHosts))) {
            acceptedEarlier.addAll(store.snapshot().live().keySet());
            limits = LimitOptions.limits(world.config);
        }
        config = world.config;
        simulatedHosts = world.simulatedSite.hosts();
    }

    @Override
    public void restored(StoreCopy backup) {
        config = null;
    }

    @Override
    void written(boolean isStored) {
        Snapshot stored = world.store.snapshot();
        Map<Limits.Account, List<Lease>> byAccount = new HashMap<>();
        for (Lease lease : stored.live().values()) {
            if (!lease.request().overridesLimits() && !acceptedEarlier.contains(lease.id())) {
                Limits.Allowance allowance = limits.of(lease.request().user());
                Timing timing = lease.request().timing();
                require(timing.duration() <= allowance.seconds(), () -> "lease " + lease.id() + " is too long");
                long accepted = lease.history().entries().stream()
                        .mapToLong(History.Entry::time)
                        .max()
                        .orElseThrow();
                require(
                        timing.start() - accepted <= allowance.advanceSeconds(),
                        () -> "lease " + lease.id() + " is too far ahead");
                allowance
                        .accounts()
                        .forEach(account -> byAccount
                                .computeIfAbsent(account, any -> new ArrayList<>())
                                .add(lease));
            }
        }
        byAccount.forEach(this::check);
    }

    private void check(Limits.Account account, List<Lease> leases) {
        ToDoubleFunction<Lease> running = lease -> lease.stage() == Stage.RUNNING ? 1 : 0;
        check(account.name() + " runs", account.atOnce(), 1, leases, running);
        check(account.name() + " has booked seconds of", account.hours(), 3600, leases, lease ->
                (double) lease.request().timing().duration());
        // Real hosts are only ever added, so their share can only grow.
        Nodes hosts = config.hasRealHosts() ? world.hosts.capacities() : simulatedHosts;
        if (account.siteShare() < 1) {
            Map<String, Long> shares = new HashMap<>();
            hosts.totals()
                    .forEach((resource, total) -> shares.put(resource, (long) Math.ceil(total * account.siteShare())));
            check(account.name() + " runs, of the site,", new Limits.Bounds(NEVER, shares), 1, leases, running);
        }
    }

    private void check(
            String who, Limits.Bounds bounds, double unit, List<Lease> leases, ToDoubleFunction<Lease> times) {
        double vms = leases.stream()
                .mapToDouble(lease -> lease.request().nodes().count() * times.applyAsDouble(lease))
                .sum();
        require(vms <= unit * (double) bounds.vms(), () -> who + " " + vms + " VMs");
        bounds.resources().forEach((resource, most) -> {
            double amount = leases.stream()
                    .mapToDouble(lease -> lease.request().nodes().total(resource) * times.applyAsDouble(lease))
                    .sum();
            require(amount <= unit * (double) most, () -> who + " " + amount + " " + resource);
        });
    }
}
