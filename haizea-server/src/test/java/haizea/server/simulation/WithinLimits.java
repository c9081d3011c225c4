package haizea.server.simulation;

import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.policy.Limits;
import java.util.HashMap;
import java.util.Map;

/** While nothing goes wrong, no user or group runs more VMs than its limit. */
final class WithinLimits extends Checker {
    private final World world;
    private final Saboteur saboteur;
    private final Limits limits;

    WithinLimits(World world, Saboteur saboteur) {
        this.world = world;
        this.saboteur = saboteur;
        limits = SchedulingOptions.settings(world.config, world.simulatedSite)
                .policies()
                .limits();
    }

    @Override
    void eachSecond() {
        if (saboteur.hasTroubledSince(0)) {
            return;
        }
        Map<String, Integer> running = new HashMap<>();
        for (Lease lease : world.store.snapshot().live().values()) {
            for (Limits.Account account : limits.of(lease.request().user()).accounts()) {
                int vms = running.merge(
                        account.name(),
                        lease.stage() == Stage.RUNNING ? lease.request().nodes().count() : 0,
                        Integer::sum);
                require(vms <= account.vms(), () -> account.name() + " runs " + vms + " VMs");
            }
        }
    }
}
