package haizea.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Deals the movable VMs of a few hosts among those hosts, for the least variance at a price for each move. */
final class BalancingProblem implements Evolution.Problem {
    private static final int VMS_OF_EACH_HOST = 24;
    private static final int UNDEALT = -1;
    private static final double OVERBOOKED = 1e15;

    private final int[] hosts;
    private final List<SiteLoad.Vm> vms = new ArrayList<>();
    private final int[] home;
    private final double[] demand;
    private final double[] weight;
    private final double[] fixedExcess;
    private final long[] cpuRoom;
    private final long[] memoryRoom;
    private final double crossover;
    private double moveCost;
    private double goodEnough;

    /** {@code excess} is each host's load less the site's mean, by the same measure of VMs. */
    BalancingProblem(
            int[] hosts,
            List<List<SiteLoad.Vm>> vmsByHost,
            SiteLoad load,
            ToDoubleFunction<SiteLoad.Vm> measure,
            double[] excess,
            double crossover) {
        this.hosts = hosts;
        this.crossover = crossover;
        weight = IntStream.of(hosts).mapToDouble(load::weight).toArray();
        fixedExcess = IntStream.of(hosts).mapToDouble(host -> excess[host]).toArray();
        cpuRoom = IntStream.of(hosts)
                .mapToLong(host -> load.cpuCapacity(host) - load.bookedCpu(host))
                .toArray();
        memoryRoom = IntStream.of(hosts)
                .mapToLong(host -> load.memoryCapacity(host) - load.bookedMemory(host))
                .toArray();
        for (int host : hosts) {
            vmsByHost.get(host).stream()
                    .filter(SiteLoad.Vm::movable)
                    .limit(VMS_OF_EACH_HOST)
                    .forEach(vms::add);
        }
        vms.sort(Comparator.comparingDouble(measure).reversed());
        demand = vms.stream().mapToDouble(measure).toArray();
        home = vms.stream()
                .mapToInt(vm -> Arrays.binarySearch(hosts, vm.host()))
                .toArray();
        for (int vm = 0; vm < home.length; vm++) {
            fixedExcess[home[vm]] -= demand[vm] * weight[home[vm]];
            cpuRoom[home[vm]] += vms.get(vm).cpu();
            memoryRoom[home[vm]] += vms.get(vm).memory();
        }
    }

    boolean isEmpty() {
        return home.length == 0;
    }

    /** Any sum of squares up to {@code enough} counts as perfect, so that then only the moves count. */
    BalancingProblem aiming(double enough, double costOfAMove) {
        goodEnough = enough;
        moveCost = costOfAMove;
        return this;
    }

    /**
     * Whether any one move that has room, or any exchange, pays its cost. If none does, a search is not worth its time.
     */
    boolean offersAGain() {
        double[] excess = excesses(home);
        long[] cpu = cpuRoom.clone();
        long[] memory = memoryRoom.clone();
        for (int vm = 0; vm < home.length; vm++) {
            cpu[home[vm]] -= vms.get(vm).cpu();
            memory[home[vm]] -= vms.get(vm).memory();
        }
        for (int vm = 0; vm < home.length; vm++) {
            for (int host = 0; host < hosts.length; host++) {
                if (cpu[host] >= vms.get(vm).cpu()
                        && memory[host] >= vms.get(vm).memory()
                        && gain(excess, home[vm], host, demand[vm]) > moveCost) {
                    return true;
                }
            }
            for (int other = vm + 1; other < home.length; other++) {
                if (gain(excess, home[vm], home[other], demand[vm] - demand[other]) > 2 * moveCost) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * No mapping has a smaller sum of squares: the total must be shared out, and where all VMs are alike, in whole
     * ones.
     */
    double leastSquares() {
        if (Arrays.stream(weight).distinct().count() > 1) {
            return 0;
        }
        double[] excess = excesses(home);
        double level = Arrays.stream(excess).average().orElseThrow();
        double step = demand[0] * weight[0];
        boolean alike = step > 0
                && demand[0] == demand[demand.length - 1]
                && Arrays.stream(excess).allMatch(one -> Math.abs(Math.IEEEremainder(one - excess[0], step)) < 1e-6);
        double part = alike ? Math.abs(Math.IEEEremainder(level - excess[0], step)) / step : 0;
        return excess.length * (level * level + part * (1 - part) * step * step);
    }

    /** What shifting so much load between two hosts takes off the sum of squares. */
    private double gain(double[] excess, int from, int to, double shifted) {
        double lighter = excess[from] - shifted * weight[from];
        double heavier = excess[to] + shifted * weight[to];
        return from == to
                ? 0
                : excess[from] * excess[from] + excess[to] * excess[to] - lighter * lighter - heavier * heavier;
    }

    double squaresNow() {
        return squares(home);
    }

    double squares(int[] solution) {
        double squares = 0;
        for (double excess : excesses(solution)) {
            squares += excess * excess;
        }
        return squares;
    }

    List<PlacementModule.Move> moves(int[] solution) {
        return IntStream.range(0, home.length)
                .filter(vm -> solution[vm] != home[vm])
                .mapToObj(vm -> new PlacementModule.Move(
                        vms.get(vm).lease(), vms.get(vm).number(), hosts[solution[vm]]))
                .toList();
    }

    @Override
    public double cost(int[] solution) {
        long[] cpu = cpuRoom.clone();
        long[] memory = memoryRoom.clone();
        double cost = 0;
        for (int vm = 0; vm < solution.length; vm++) {
            cpu[solution[vm]] -= vms.get(vm).cpu();
            memory[solution[vm]] -= vms.get(vm).memory();
            cost += (solution[vm] == home[vm] ? 0 : moveCost)
                    + (cpu[solution[vm]] < 0 || memory[solution[vm]] < 0 ? OVERBOOKED : 0);
        }
        double squares = squares(solution);
        // The small term prefers the more even of two mappings that are both good enough.
        return cost
                + (squares <= goodEnough ? squares * 1e-9 : squares + (goodEnough > 0 ? moveCost * home.length : 0));
    }

    /** The mapping as it is, then ever more of it dealt anew: heavy VMs tend to go first, each to the lightest host. */
    @Override
    public int[] founder(int index, SplittableRandom random) {
        int[] solution = home.clone();
        for (int i = 0; i < index * (1 + index / 10) && i < 2 * home.length; i++) {
            solution[Math.min(random.nextInt(home.length), random.nextInt(home.length))] = UNDEALT;
        }
        return dealt(solution);
    }

    @Override
    public int[] child(int[] mother, int[] father, double age, SplittableRandom random) {
        int[] child = mother.clone();
        if (random.nextDouble() < crossover) {
            Arrays.setAll(
                    child, vm -> mother[vm] == father[vm] ? mother[vm] : random.nextBoolean() ? home[vm] : UNDEALT);
            dealt(child);
        }
        do {
            int vm = random.nextInt(child.length);
            child[vm] = random.nextBoolean() ? home[vm] : random.nextInt(hosts.length);
        } while (random.nextDouble() < 0.5 * (1 - age));
        polish(child, random);
        return child;
    }

    /** Tries some moves and exchanges, and keeps those that pay. Crossover alone seldom finds a fine balance. */
    private void polish(int[] solution, SplittableRandom random) {
        double[] excess = excesses(solution);
        for (int tries = 0; tries < 96; tries++) {
            int vm = random.nextInt(solution.length);
            int other = tries % 2 == 0 ? random.nextInt(solution.length) : UNDEALT;
            int from = solution[vm];
            int to = other == UNDEALT ? random.nextInt(hosts.length) : solution[other];
            double shifted = demand[vm] - (other == UNDEALT ? 0 : demand[other]);
            if (from != to
                    && gain(excess, from, to, shifted)
                            > moveCost
                                    * (moreMoves(vm, from, to) + (other == UNDEALT ? 0 : moreMoves(other, to, from)))) {
                excess[from] -= shifted * weight[from];
                excess[to] += shifted * weight[to];
                solution[vm] = to;
                if (other != UNDEALT) {
                    solution[other] = from;
                }
            }
        }
    }

    private int moreMoves(int vm, int from, int to) {
        return (from == home[vm] ? 1 : 0) - (to == home[vm] ? 1 : 0);
    }

    private int[] dealt(int[] solution) {
        double[] excess = excesses(solution);
        for (int vm = 0; vm < solution.length; vm++) {
            if (solution[vm] == UNDEALT) {
                int lightest = 0;
                for (int host = 1; host < excess.length; host++) {
                    lightest = excess[host] < excess[lightest] ? host : lightest;
                }
                solution[vm] = lightest;
                excess[lightest] += demand[vm] * weight[lightest];
            }
        }
        return solution;
    }

    private double[] excesses(int[] solution) {
        double[] excess = fixedExcess.clone();
        for (int vm = 0; vm < solution.length; vm++) {
            if (solution[vm] != UNDEALT) {
                excess[solution[vm]] += demand[vm] * weight[solution[vm]];
            }
        }
        return excess;
    }
}
