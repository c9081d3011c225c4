package haizea.core.placement;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Maps a batch for the least makespan (Aggarwal and others). Max-min's and Min-min's schedules are in the first
 * population and the better half always lives on, so it is never worse than either.
 */
public final class BatchGenetic implements TaskMapper {
    private final int population;
    private final int generations;
    private final SplittableRandom random;

    public BatchGenetic(int population, int generations, long seed) {
        this.population = population;
        this.generations = generations;
        this.random = new SplittableRandom(seed);
    }

    @Override
    public boolean mapsBatches() {
        return true;
    }

    @Override
    public int[] map(Tasks tasks) {
        // A small batch has few schedules, and is not worth the whole search.
        int rounds = Math.min(generations, tasks.count() * tasks.count() / 2);
        return Evolution.best(new Makespan(tasks), population, population / 2, rounds, random);
    }

    private static final class Makespan implements Evolution.Problem {
        private static final int MOST_REPAIRS = 12;

        private final Tasks tasks;
        private final double[][] burden;
        private final double[] backlog;

        Makespan(Tasks tasks) {
            this.tasks = tasks;
            backlog = IntStream.range(0, tasks.hosts())
                    .mapToDouble(tasks::backlogSeconds)
                    .toArray();
            burden = IntStream.range(0, tasks.count())
                    .mapToObj(task -> IntStream.range(0, tasks.hosts())
                            .mapToDouble(host -> tasks.burden(task, host))
                            .toArray())
                    .toArray(double[][]::new);
        }

        @Override
        public int[] founder(int index, SplittableRandom random) {
            if (index < 2) {
                return (index == 0 ? BatchHeuristic.MAX_MIN : BatchHeuristic.MIN_MIN).map(tasks);
            }
            return IntStream.range(0, burden.length)
                    .mapToObj(tasks::able)
                    .mapToInt(able -> able[random.nextInt(able.length)])
                    .toArray();
        }

        /** Two hosts exchange a task, and then the fullest host sheds work for as long as that helps. */
        @Override
        public int[] child(int[] mother, int[] father, double age, SplittableRandom random) {
            int[] child = mother.clone();
            int one = random.nextInt(child.length);
            int other = random.nextInt(child.length);
            if (Double.isFinite(burden[one][mother[other]] + burden[other][mother[one]])) {
                child[one] = mother[other];
                child[other] = random.nextBoolean() ? mother[one] : mother[other];
            }
            double[] finish = finishes(child);
            int repairs = 0;
            while (repairs < MOST_REPAIRS && relieveFullest(child, finish)) {
                repairs++;
            }
            return child;
        }

        /** By the move or exchange after which the later of the two hosts finishes soonest. */
        private boolean relieveFullest(int[] hostOf, double[] finish) {
            int fullest = 0;
            for (int host = 1; host < finish.length; host++) {
                fullest = finish[host] > finish[fullest] ? host : fullest;
            }
            double best = finish[fullest] - 1e-9;
            int[] choice = null;
            for (int task = 0; task < hostOf.length; task++) {
                // The first options are the hosts, for a move; the rest are the tasks, for an exchange.
                for (int option = 0; hostOf[task] == fullest && option < finish.length + hostOf.length; option++) {
                    int other = option - finish.length;
                    int host = other < 0 ? option : hostOf[other];
                    double here = finish[fullest] - burden[task][fullest] + (other < 0 ? 0 : burden[other][fullest]);
                    double there = finish[host] + burden[task][host] - (other < 0 ? 0 : burden[other][host]);
                    if (host != fullest && Math.max(here, there) < best) {
                        best = Math.max(here, there);
                        choice = new int[] {task, host, other};
                    }
                }
            }
            if (choice != null) {
                reassign(hostOf, finish, choice[0], choice[1]);
                reassign(hostOf, finish, choice[2], fullest);
            }
            return choice != null;
        }

        private void reassign(int[] hostOf, double[] finish, int task, int host) {
            if (task >= 0) {
                finish[hostOf[task]] -= burden[task][hostOf[task]];
                finish[host] += burden[task][host];
                hostOf[task] = host;
            }
        }

        /**
         * No schedule ends before a host's backlog, or before any task alone could. The tie-break adds less than 0.03.
         */
        @Override
        public double floor() {
            double floor = Arrays.stream(backlog).max().orElseThrow();
            for (double[] task : burden) {
                floor = Math.max(
                        floor,
                        IntStream.range(0, task.length)
                                .mapToDouble(host -> backlog[host] + task[host])
                                .min()
                                .orElseThrow());
            }
            return floor + 0.031;
        }

        /** The makespan. Its small second term leads toward schedules with fewer hosts near it. */
        @Override
        public double cost(int[] solution) {
            double[] finish = finishes(solution);
            double makespan = Arrays.stream(finish).max().orElseThrow();
            double nearMakespan = 0;
            for (double time : finish) {
                nearMakespan += Math.max(0, time / makespan - 0.97);
            }
            return makespan + nearMakespan / finish.length;
        }

        private double[] finishes(int[] hostOf) {
            double[] finish = backlog.clone();
            for (int task = 0; task < hostOf.length; task++) {
                finish[hostOf[task]] += burden[task][hostOf[task]];
            }
            return finish;
        }
    }
}
