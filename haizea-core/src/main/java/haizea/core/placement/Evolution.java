package haizea.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** The genetic machinery, for any problem whose solution gives each item a host. */
final class Evolution {
    /** A search ends when this part of its generations has brought nothing better. */
    private static final int PATIENCE = 4;

    interface Problem {
        /** A member of the first population. */
        int[] founder(int index, SplittableRandom random);

        /** A new solution; the parents stay as they are. {@code age} goes from 0 to 1 over the generations. */
        int[] child(int[] mother, int[] father, double age, SplittableRandom random);

        /** At least 0, and lower is better. */
        double cost(int[] solution);

        /** No solution costs less, so the search can stop there. */
        default double floor() {
            return 0;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Member(int[] solution, double cost) {}

    private Evolution() {}

    /** The best {@code survivors} live on. The others are replaced by children of parents chosen by roulette. */
    static int[] best(Problem problem, int size, int survivors, int generations, SplittableRandom random) {
        Comparator<Member> byCost = Comparator.comparingDouble(Member::cost);
        List<Member> population = new ArrayList<>();
        double floor = problem.floor();
        for (int i = 0; i < size; i++) {
            population.add(member(problem, problem.founder(i, random)));
            if (population.get(i).cost <= floor) {
                return population.get(i).solution;
            }
        }
        double best = Double.POSITIVE_INFINITY;
        int improvedIn = 0;
        for (int generation = 0;
                generation < generations && generation <= improvedIn + generations / PATIENCE;
                generation++) {
            population.sort(byCost);
            improvedIn = population.get(0).cost < best ? generation : improvedIn;
            best = population.get(0).cost;
            double[] wheel = wheel(population.subList(0, survivors > 1 ? survivors : size));
            List<Member> next = new ArrayList<>(population.subList(0, survivors));
            while (next.size() < size) {
                int[] mother = population.get(spin(wheel, random)).solution;
                int[] father = population.get(spin(wheel, random)).solution;
                next.add(member(problem, problem.child(mother, father, (double) generation / generations, random)));
            }
            population = next;
        }
        return Collections.min(population, byCost).solution;
    }

    private static Member member(Problem problem, int[] solution) {
        return new Member(solution, problem.cost(solution));
    }

    /** Fitness is relative to the best and the median, so that it tells solutions apart whatever the cost's scale. */
    private static double[] wheel(List<Member> sorted) {
        double best = sorted.get(0).cost;
        double scale = Math.max(1e-9, sorted.get(sorted.size() / 2).cost - best);
        double[] wheel = sorted.stream()
                .mapToDouble(member -> 1 / (1 + (member.cost - best) / scale))
                .toArray();
        Arrays.parallelPrefix(wheel, Double::sum);
        return wheel;
    }

    private static int spin(double[] wheel, SplittableRandom random) {
        int found = Arrays.binarySearch(wheel, random.nextDouble() * wheel[wheel.length - 1]);
        return found < 0 ? -found - 1 : found;
    }
}
