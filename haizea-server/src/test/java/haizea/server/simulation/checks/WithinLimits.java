package haizea.server.simulation.checks;

import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.policy.Limits;
import haizea.server.simulation.FaultInjector;
import haizea.server.simulation.World;
import java.util.HashMap;
import java.util.Map;

/** While nothing goes wrong, no user or group runs more VMs than its limit. */
public final class WithinLimits extends Checker {
    private final World world;
    private final FaultInjector faults;
    private final Limits limits;

    public WithinLimits(World world, FaultInjector faults) {
        this.world = world;
        this.faults = faults;
        limits = SchedulingOptions.settings(world.config, world.simulatedSite)
                .policies()
                .limits();
    }

    @Override
    public void eachSecond() {
        if (faults.hasTroubledSince(0)) {
            return;
        }
        Map<String, Integer> running = new HashMap<>();
        for (Lease lease : world.store.snapshot().live().values()) {
            for (Limits.Account account : limits.of(lease.request().user()).accounts()) {
                int vms = running.merge(
                        account.name(),
                        lease.stage() == Stage.RUNNING ? lease.request().nodes().count() : 0,
                        Integer::sum);
                require(vms <= account.atOnce().vms(), () -> account.name() + " runs " + vms + " VMs");
            }
        }
    }
}
