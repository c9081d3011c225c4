package haizea.tools.experiment;

import static haizea.slottable.Interval.NEVER;

import haizea.core.hosts.HostTraits;
import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.placement.Workloads;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The experiments on tasks whose run time depends on their host. */
final class TaskExperiments {
    static final String MAKESPAN = "Makespan (s)";
    static final String FAILED_RUNS = "Total failed runs";
    static final String OVER_BOUND = "Percent over the bound";

    private static final Capacity CORE = Capacity.of(100, 512);
    private static final long LONGEST = 86_400;

    private TaskExperiments() {}

    /** 50 hosts of 1 to 4 cores at 1,000 to 10,000 MIPS. With faults, every fifth fails once in 20 s on average. */
    static Results hillClimbing(int seeds) {
        Results results = new Results("hill-climbing");
        for (boolean faults : new boolean[] {false, true}) {
            for (int seed = 1; seed <= seeds; seed++) {
                SplittableRandom random = new SplittableRandom(seed);
                Nodes hosts = new Nodes(random.ints(50, 1, 5)
                        .mapToObj(cores -> new NodeSet(1, Capacity.of(100L * cores, 8192)))
                        .toList());
                List<HostTraits> traits = IntStream.range(0, 50)
                        .mapToObj(host -> new HostTraits(
                                "", random.nextInt(1000, 10_001), 250, faults && host % 5 == 0 ? 180 : 0))
                        .toList();
                // They arrive at 60% of what the site can do.
                List<LeaseRequest> tasks = IntStream.range(0, 1000)
                        .mapToObj(task -> task(task, task / 8, random.nextInt(500, 100_001)))
                        .toList();
                for (String policy : List.of(
                        "hill-climbing", "hill-climbing, paper's rule", "shortest-queue", "round-robin", "random")) {
                    String options = "policy-host-selection: "
                            + policy.replace(", paper's rule", "\n[placement]\nhill-crash-factor: 1")
                            + "\n[simulation]\nrepair-time: 5";
                    Trial trial = new Trial(new Site(hosts, traits, null), tasks, options, seed, NEVER);
                    String variant = (faults ? "faults: " : "no faults: ") + policy;
                    results.add(variant, MAKESPAN, trial.figure("all-best-effort"));
                    results.addFigures(variant, trial, FAILED_RUNS, "Mean waiting time");
                }
            }
        }
        return results;
    }

    /** The paper's sizes, with tasks of 50 to 160 minutes at 1,000 MIPS, and hosts of 1,000 to 3,000. */
    static Results batch(int seeds) {
        Results results = new Results("batch-genetic");
        for (int seed = 1; seed <= seeds; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            for (int hosts = 10; hosts <= 30; hosts += 10) {
                for (int tasks = 40; tasks <= 100; tasks += 30) {
                    batch(
                            results,
                            random.ints(hosts, 1000, 3001).toArray(),
                            random.ints(tasks, 50, 161).toArray(),
                            seed);
                }
            }
        }
        return results;
    }

    private static void batch(Results results, int[] speeds, int[] minutes, int seed) {
        Site site = new Site(
                new Nodes(Collections.nCopies(speeds.length, new NodeSet(1, CORE))),
                IntStream.of(speeds)
                        .mapToObj(speed -> new HostTraits("", speed, 250, 0))
                        .toList(),
                null);
        List<LeaseRequest> tasks = IntStream.range(0, minutes.length)
                .mapToObj(task -> task(task, 0, 60_000L * minutes[task]))
                .toList();
        double bound = MakespanBound.seconds(speeds, minutes);
        Map<String, Double> makespans = new LinkedHashMap<>();
        for (String mapper : List.of("batch-genetic", "max-min", "min-min")) {
            makespans.put(mapper, new Trial(site, tasks, "mapper: " + mapper, seed, NEVER).figure("all-best-effort"));
        }
        double best = Collections.min(makespans.values());
        makespans.forEach((mapper, makespan) -> {
            results.add(mapper, MAKESPAN, makespan);
            results.add(mapper, OVER_BOUND, 100 * (makespan / bound - 1));
            results.add(mapper, "Share of runs best", makespan == best ? 1 : 0);
        });
    }

    private static LeaseRequest task(int index, long arrival, long work) {
        return Trial.lease(index + 1, Timing.bestEffort(arrival, LONGEST), CORE, Workloads.WORK, Long.toString(work));
    }
}
