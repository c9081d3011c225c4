package haizea.core.placement;

import haizea.core.lease.LoadLimit;
import haizea.core.lease.Site;
import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Fills few hosts up to an upper threshold, so that the others can be off (Shakya and Karaulia). The slot table holds
 * that threshold, as the site's {@link LoadLimit}; this chooses the hosts, cools hot ones and drains light ones.
 */
public final class Threshold implements PlacementModule {
    private static final double ROUNDING = 1e-9;

    private record Tiered(int tier, Vacancy hosts) {}

    private final LoadLimit limit;
    private final double lower;

    public Threshold(LoadLimit limit, double lower) {
        this.limit = limit;
        this.lower = lower;
    }

    @Override
    public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
        Site site = load.site();
        List<Vacancy> parts = VmByVm.split(vacancies, load::alikeUntil);
        Map<String, Long> room = new LinkedHashMap<>();
        for (Vacancy hosts : parts) {
            room.merge(site.traits(hosts.firstHost()).dataCentre(), hosts.vms(), Long::sum);
        }
        String centre = room.entrySet().stream()
                .filter(entry -> entry.getValue() >= placing.vms())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("");
        List<Tiered> tiered = new ArrayList<>(parts.size());
        for (Vacancy hosts : parts) {
            int host = hosts.firstHost();
            int tier = site.traits(host).dataCentre().equals(centre) ? 0 : 3;
            tiered.add(new Tiered(tier + (hosts.tenants() == 0 ? 2 : isLight(host, load) ? 1 : 0), hosts));
        }
        tiered.sort((a, b) ->
                a.tier != b.tier ? a.tier - b.tier : largestFirst(a.hosts.firstHost(), b.hosts.firstHost(), load));
        vacancies.clear();
        tiered.forEach(one -> vacancies.add(one.hosts));
    }

    private boolean isLight(int host, SiteLoad load) {
        return limit.share(
                        (double) load.bookedCpu(host),
                        (double) load.bookedMemory(host),
                        load.site().capacity(host))
                < lower;
    }

    private static int largestFirst(int a, int b, SiteLoad load) {
        return load.cpuCapacity(a) != load.cpuCapacity(b)
                ? Long.compare(load.cpuCapacity(b), load.cpuCapacity(a))
                : Long.compare(load.memoryCapacity(b), load.memoryCapacity(a));
    }

    @Override
    public boolean movesVms() {
        return true;
    }

    @Override
    public List<Move> rebalance(List<List<SiteLoad.Vm>> vmsByHost, SiteLoad load) {
        if (load.movesOnlySwapHosts()) {
            return List.of();
        }
        MovePlan plan = new MovePlan(load);
        BiPredicate<SiteLoad.Vm, Integer> fits =
                (vm, host) -> plan.booked(limit, host, vm.cpu(), vm.memory()) <= limit.upper() + ROUNDING;
        Comparator<Integer> inUseFirst = Comparator.<Integer, Boolean>comparing(
                        host -> plan.booked(limit, host, 0, 0) == 0)
                .thenComparing((a, b) -> largestFirst(a, b, load));
        plan.coolDown(vmsByHost, limit.upper() + ROUNDING, fits, inUseFirst);
        for (int host = load.hosts() - 1; host >= 0; host--) {
            int source = host;
            // A host that takes VMs in this plan is not drained, or they would move twice.
            boolean light = load.vms(host) > 0 && plan.booked(limit, host, 0, 0) < lower;
            if (light
                    && plan.moves().stream().noneMatch(move -> move.host() == source)
                    && load.busyShare(host) <= limit.upper()) {
                int before = plan.moves().size();
                boolean emptied = vmsByHost.get(host).stream()
                        .allMatch(vm -> plan.move(
                                vm,
                                limit.upper(),
                                fits.and((any, target) -> plan.booked(limit, target, 0, 0) > 0),
                                inUseFirst));
                plan.keepOnlyFirst(emptied ? Integer.MAX_VALUE : before);
            }
        }
        return plan.moves();
    }
}
