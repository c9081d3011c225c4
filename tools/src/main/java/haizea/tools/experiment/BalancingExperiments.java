package haizea.tools.experiment;

import haizea.config.options.Configuration;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.placement.Workloads;
import haizea.formats.text.Values;
import haizea.slottable.Placement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The experiments on genetic balancing and on thresholds. */
final class BalancingExperiments {
    static final String MIGRATIONS = "Total live migrations";
    static final String DEVIATION = "Mean load deviation";
    static final String FINAL_DEVIATION = "Final load deviation";
    static final String ENERGY = "Energy (kWh)";

    /** Table 1 of Sawant (2011). */
    private static final double[] SAWANTS_LOADS = {
        28.8, 23.4, 17.9, 16.8, 12.6, 22.3, 13.9, 40.2, 18, 9.2, 8.8, 7.3, 8.1, 28.8, 24, 26.9
    };

    private static final long DAY = 86_400;
    private static final String POLICY = "policy-host-selection: ";

    private BalancingExperiments() {}

    /** The 16 VMs arrive five minutes apart on 5 hosts. */
    static Results sawant(int seeds) {
        Results results = new Results("genetic-sawant");
        Site site = new Site(Nodes.of(5, Capacity.of(1000, 10_240)));
        List<LeaseRequest> leases = IntStream.range(0, SAWANTS_LOADS.length)
                .mapToObj(vm -> Trial.lease(
                        vm + 1,
                        Timing.bestEffort(300L * vm, DAY),
                        Capacity.of(100, 1024),
                        Workloads.CPU_LOAD,
                        Values.plain(SAWANTS_LOADS[vm])))
                .toList();
        for (String policy : List.of("genetic", "genetic, bound 0.22", "least-loaded")) {
            for (int seed = 1; seed <= seeds; seed++) {
                Trial trial = new Trial(
                        site,
                        leases,
                        POLICY + policy.replace(", bound", "\n[placement]\ngenetic-deviation:"),
                        seed,
                        4 * 3600);
                results.addFigures(policy, trial, FINAL_DEVIATION, MIGRATIONS);
                results.add(policy, "Share within 0.5", trial.figure(FINAL_DEVIATION) <= 0.5 ? 1 : 0);
                results.add(policy, "Share at the optimum", trial.figure(FINAL_DEVIATION) < 0.2195 ? 1 : 0);
            }
        }
        return results;
    }

    /** Every VM runs all day, on hosts of two cores with ten VMs each on average. */
    static Results day(LoadTraces loads, int seeds) {
        Results results = new Results("genetic-day");
        Site site = new Site(Nodes.of(Math.max(2, loads.series().size() / 10), Capacity.of(200, 16_384)));
        for (int seed = 1; seed <= seeds; seed++) {
            List<String> series = loads.shuffled(seed);
            List<LeaseRequest> leases = IntStream.range(0, series.size())
                    .mapToObj(vm -> Trial.lease(
                            vm + 1,
                            Timing.bestEffort(0, DAY),
                            Capacity.of(10, 512),
                            Workloads.CPU_LOAD,
                            series.get(vm)))
                    .toList();
            for (String policy : List.of(
                    "genetic", "reactive", "genetic, latest reading", "reactive, latest reading", "least-loaded")) {
                String options = policy.replace(", latest reading", "\n[placement]\nload-window: 0");
                results.addFigures(
                        policy,
                        new Trial(site, leases, POLICY + options, seed, DAY - 1),
                        DEVIATION,
                        MIGRATIONS,
                        "Overloaded share");
            }
        }
        return results;
    }

    /** A day of VMs that come and go, and book 30% of 50 hosts. Each asks for a quarter of a core. */
    static Results threshold(LoadTraces loads, int seeds) {
        Results results = new Results("threshold");
        Site site = new Site(Nodes.of(50, Capacity.of(250, 10_240)));
        for (int seed = 1; seed <= seeds; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<String> series = loads.shuffled(seed);
            List<LeaseRequest> leases = IntStream.range(0, 900)
                    .mapToObj(vm -> Trial.lease(
                            vm + 1,
                            Timing.bestEffort(random.nextLong(DAY), random.nextLong(3600, 7 * 3600)),
                            Capacity.of(25, 1024),
                            Workloads.CPU_LOAD,
                            series.get(vm % series.size())))
                    .toList();
            Map<String, String> variants = new LinkedHashMap<>(Map.of("least-loaded", "least-loaded"));
            for (String upper : List.of("0.5", "0.6", "0.7", "0.8", "0.9", "1.0")) {
                variants.put("threshold " + upper, "threshold\n[placement]\nthreshold-upper: " + upper);
            }
            for (Map.Entry<String, String> variant : variants.entrySet()) {
                results.addFigures(
                        variant.getKey(),
                        new Trial(site, leases, POLICY + variant.getValue(), seed, DAY),
                        ENERGY,
                        "Overloaded share",
                        MIGRATIONS);
            }
        }
        return results;
    }

    /** Times the module alone, from the list of running VMs to its moves. */
    static Results decisionTime(LoadTraces loads) {
        Results results = new Results("genetic-decision");
        Site site = new Site(Nodes.of(1000, Capacity.of(200, 16_384)));
        PlacementModule module = SchedulingOptions.settings(
                        Configuration.of("[scheduling]\n" + POLICY + "genetic"), site)
                .placement()
                .module();
        SiteLoad load = new SiteLoad(site, 0);
        List<String[]> series =
                loads.series().stream().map(Workloads::loadWords).toList();
        for (int vm = 0; vm < 10_000; vm++) {
            Lease lease = Lease.submitted(
                    LeaseRequest.of(vm, Timing.bestEffort(0, DAY), Nodes.of(1, Capacity.of(10, 512)), true), vm);
            Placement host = Placement.of(site.groups(lease.request().nodes()), new int[] {vm % 1000});
            load.leaseChanged(
                    lease,
                    lease.with(Stage.RUNNING, List.of(new Slot(host, 0, 0, 0, DAY, DAY, Slot.Ending.FINISH))),
                    0);
        }
        for (int round = 0; round < 50; round++) {
            for (int vm = 0; vm < 10_000; vm++) {
                String[] samples = series.get(vm % series.size());
                load.loadReported(vm, new double[] {Double.parseDouble(samples[round % samples.length])}, round);
            }
            long began = System.nanoTime();
            int moves =
                    module.rebalance(load.runningVms((lease, vm) -> true), load).size();
            results.add("1000 hosts, 10000 VMs", "Milliseconds", (double) (System.nanoTime() - began) / 1e6);
            results.add("1000 hosts, 10000 VMs", "Moves", moves);
        }
        return results;
    }
}
