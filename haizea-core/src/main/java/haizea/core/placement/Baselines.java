package haizea.core.placement;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.slottable.Run;
import haizea.slottable.Vacancy;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The simple modules that the papers compare with. */
public final class Baselines {
    private Baselines() {}

    public static PlacementModule leastLoaded() {
        return VmByVm::leastLoaded;
    }

    public static PlacementModule random(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return new PlacementModule() {
            @Override
            public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
                VmByVm.choose(
                        placing.vms(),
                        vacancies,
                        (host, end) -> host + 1,
                        (host, taken) -> taken + random.nextDouble());
            }

            @Override
            public TaskMapper taskMapper() {
                return tasks -> TaskMapper.oneByOne(tasks, (task, host, backlog, length) -> random.nextDouble());
            }
        };
    }

    public static PlacementModule shortestQueue() {
        return new PlacementModule() {
            @Override
            public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
                VmByVm.choose(placing.vms(), vacancies, load::alikeUntil, (host, taken) -> load.vms(host) + taken);
            }

            @Override
            public TaskMapper taskMapper() {
                return tasks -> TaskMapper.oneByOne(tasks, (task, host, backlog, length) -> length);
            }
        };
    }

    public static PlacementModule roundRobin() {
        return new PlacementModule() {
            private int lastStarted = -1;
            private int lastMapped = -1;

            @Override
            public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
                VmByVm.choose(
                        placing.vms(),
                        vacancies,
                        (host, end) -> host <= lastStarted ? Math.min(end, lastStarted + 1) : end,
                        (host, taken) ->
                                (double) taken * load.hosts() + Math.floorMod(host - lastStarted - 1, load.hosts()));
            }

            /** Only a real start takes a turn, and no what-if. */
            @Override
            public void leaseChanged(Lease before, Lease after, long now) {
                if (after.stage() == Stage.RUNNING && before.stage() != Stage.RUNNING) {
                    int last = -1;
                    int lastAfterWrapping = -1;
                    for (Run run : after.slot().placement().runs()) {
                        last = Math.max(last, run.endHost() - 1);
                        if (run.firstHost() <= lastStarted) {
                            lastAfterWrapping = Math.max(lastAfterWrapping, Math.min(lastStarted, run.endHost() - 1));
                        }
                    }
                    lastStarted = lastAfterWrapping < 0 ? last : lastAfterWrapping;
                }
            }

            @Override
            public TaskMapper taskMapper() {
                return tasks -> IntStream.range(0, tasks.count())
                        .map(task -> nextTurn(tasks.able(task)))
                        .toArray();
            }

            private int nextTurn(int[] able) {
                lastMapped = IntStream.of(able)
                        .filter(host -> host > lastMapped)
                        .findFirst()
                        .orElse(able[0]);
                return lastMapped;
            }
        };
    }

    /** Least-loaded placement, and migration from a host whose CPU use is above the share to the lightest. */
    public static PlacementModule reactive(double hotShare) {
        return new PlacementModule() {
            @Override
            public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
                VmByVm.leastLoaded(placing, vacancies, load);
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
                plan.coolDown(vmsByHost, hotShare, (vm, host) -> true, Comparator.comparingDouble(plan::busyShare));
                return plan.moves();
            }
        };
    }
}
