package haizea.core.placement;

import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Keeps the deviation of the hosts' loads within a bound with as few migrations as it can (Sawant). On a large site it
 * works on the heaviest and lightest hosts, a few at a time, so a decision costs about the same on any site.
 */
public final class GeneticBalancing implements PlacementModule {
    private static final int HOSTS_AT_ONCE = 12;
    private static final int MOST_GROUPS = 2;
    /** In what a VM is expected to use, the weight of the last window; its usual load has the rest. */
    private static final double RECENT_WEIGHT = 0.25;

    /**
     * How it searches.
     *
     * @param moveCost where the bound is out of reach, what a move must take off the sum of squared deviations, as a
     *     share of the squared mean load
     */
    public record Settings(double deviation, double moveCost, int population, int generations, double crossover) {}

    private final Settings settings;
    private final SplittableRandom random;

    public GeneticBalancing(Settings settings, long seed) {
        this.settings = settings;
        this.random = new SplittableRandom(seed);
    }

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
        double deviation = load.movesOnlySwapHosts() ? 0 : load.deviation();
        if (deviation <= settings.deviation) {
            return List.of();
        }
        LoadEstimate recent = new LoadEstimate(vmsByHost, load, SiteLoad.Vm::load);
        BalancingProblem problem = recent.problem(0);
        double enough = problem.squaresNow()
                - recent.byLoad.length * (deviation * deviation - settings.deviation * settings.deviation);
        if (!problem.isEmpty() && enough > problem.leastSquares()) {
            int[] mapping = evolve(problem.aiming(enough, enough / 100));
            if (problem.squares(mapping) <= enough) {
                return problem.moves(mapping);
            }
        }
        // A move pays only if the imbalance lasts, so a passing spike should count for little.
        LoadEstimate lasting = new LoadEstimate(
                vmsByHost, load, vm -> RECENT_WEIGHT * vm.load() + (1 - RECENT_WEIGHT) * vm.usualLoad());
        List<Move> moves = new ArrayList<>();
        for (int group = 0; group < MOST_GROUPS; group++) {
            BalancingProblem part = lasting.problem(group).aiming(0, settings.moveCost * lasting.mean * lasting.mean);
            if (part.offersAGain()) {
                moves.addAll(part.moves(evolve(part)));
            }
        }
        return moves;
    }

    /** The hosts that are up, by one measure of their VMs. */
    private final class LoadEstimate {
        final int[] byLoad;
        final double mean;
        private final List<List<SiteLoad.Vm>> vmsByHost;
        private final SiteLoad load;
        private final ToDoubleFunction<SiteLoad.Vm> measure;
        private final double[] excess;

        LoadEstimate(List<List<SiteLoad.Vm>> vmsByHost, SiteLoad load, ToDoubleFunction<SiteLoad.Vm> measure) {
            this.vmsByHost = vmsByHost;
            this.load = load;
            this.measure = measure;
            double[] loads = IntStream.range(0, load.hosts())
                    .mapToDouble(host ->
                            vmsByHost.get(host).stream().mapToDouble(measure).sum() * load.weight(host))
                    .toArray();
            byLoad = IntStream.range(0, load.hosts())
                    .filter(load::isUp)
                    .boxed()
                    .sorted(Comparator.comparingDouble(host -> loads[host]))
                    .mapToInt(host -> host)
                    .toArray();
            mean = IntStream.of(byLoad)
                    .mapToDouble(host -> loads[host])
                    .average()
                    .orElseThrow();
            excess = Arrays.stream(loads).map(one -> one - mean).toArray();
        }

        /** Group 0 has the heaviest and the lightest hosts, group 1 the next, and so on. */
        BalancingProblem problem(int group) {
            int[] hosts = IntStream.range(0, byLoad.length)
                    .filter(rank -> Math.min(rank, byLoad.length - 1 - rank) / (HOSTS_AT_ONCE / 2) == group)
                    .map(rank -> byLoad[rank])
                    .sorted()
                    .toArray();
            return new BalancingProblem(hosts, vmsByHost, load, measure, excess, settings.crossover);
        }
    }

    private int[] evolve(BalancingProblem problem) {
        return Evolution.best(problem, settings.population, 1, settings.generations, random);
    }
}
