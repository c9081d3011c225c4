package haizea.core.placement;

import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Keeps the deviation of the hosts' loads within a bound with as few migrations as it can (Sawant). On a large site it
 * works on the heaviest and lightest hosts, a few at a time, so a decision costs about the same on any site.
 */
public final class GeneticBalancing implements PlacementModule {
    private static final int HOSTS_AT_ONCE = 12;
    private static final int MOST_GROUPS = 2;
    private static final int VMS_OF_EACH_HOST = 24;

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
        double deviation = load.deviation();
        if (deviation <= settings.deviation) {
            return List.of();
        }
        int[] byLoad = IntStream.range(0, load.hosts())
                .filter(load::isUp)
                .boxed()
                .sorted(Comparator.comparingDouble(load::load))
                .mapToInt(host -> host)
                .toArray();
        double mean = IntStream.of(byLoad).mapToDouble(load::load).average().orElseThrow();
        double tooMuch = byLoad.length * (deviation * deviation - settings.deviation * settings.deviation);
        List<Move> moves = new ArrayList<>();
        for (int group = 0; group < MOST_GROUPS && group * HOSTS_AT_ONCE + 1 < byLoad.length; group++) {
            int ring = group;
            int[] hosts = IntStream.range(0, byLoad.length)
                    .filter(rank -> Math.min(rank, byLoad.length - 1 - rank) / (HOSTS_AT_ONCE / 2) == ring)
                    .map(rank -> byLoad[rank])
                    .sorted()
                    .toArray();
            BalancingProblem problem =
                    new BalancingProblem(hosts, vmsByHost, load, mean, VMS_OF_EACH_HOST, settings.crossover);
            double enough = problem.squaresNow() - tooMuch;
            int[] withinBound = enough > 0 && !problem.isEmpty() && group == 0
                    ? evolve(problem.aiming(enough, enough / 100))
                    : null;
            if (withinBound != null && problem.squares(withinBound) <= enough) {
                return problem.moves(withinBound);
            }
            moves.addAll(
                    problem.isEmpty()
                            ? List.of()
                            : problem.moves(evolve(problem.aiming(0, settings.moveCost * mean * mean))));
        }
        return moves;
    }

    private int[] evolve(BalancingProblem problem) {
        return Evolution.best(problem, settings.population, 1, settings.generations, random);
    }
}
