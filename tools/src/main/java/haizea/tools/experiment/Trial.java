package haizea.tools.experiment;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.config.options.SchedulingOptions;
import haizea.config.workload.Workload;
import haizea.core.accounting.Accounting;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.probes.ProbeKind;
import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.formats.trace.TraceEntry;
import haizea.sim.Replay;
import haizea.sim.StopRule;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One replay of a made-up workload, with the figures of its probes. */
final class Trial implements Ledger {
    private final Map<String, Double> figures = new HashMap<>();

    /** The options are those of {@code [scheduling]}, and may go on with other sections. */
    Trial(Site site, List<LeaseRequest> requests, String options, long seed, long stopAt) {
        Configuration config =
                Configuration.of("[placement]\nplacement-seed: " + seed + "\n[simulation]\nfailure-seed: " + seed
                        + "\nimagetransfer-bandwidth: 1000\n[scheduling]\nsuspension: none\n" + options);
        List<TraceEntry> entries = requests.stream()
                .map(request -> new TraceEntry(request, NEVER, 0))
                .sorted(Comparator.comparingLong(TraceEntry::arrival))
                .toList();
        Workload workload = new Workload(PlacementOptions.site(config, site), entries, List.of());
        SchedulerSettings settings = SchedulingOptions.settings(config, workload.site());
        List<ProbeKind> probes = List.of(
                ProbeKind.BEST_EFFORT,
                ProbeKind.LOAD_DEVIATION,
                ProbeKind.MIGRATIONS,
                ProbeKind.ENERGY,
                ProbeKind.FAILURES);
        StopRule stop = new StopRule(
                stopAt == NEVER ? Options.StopWhen.ALL_LEASES_DONE : Options.StopWhen.EXACT, stopAt, entries);
        new Replay(
                        workload,
                        settings,
                        SchedulingOptions.faults(config),
                        stop,
                        List.of(new Accounting(this, probes, workload.site(), settings, 0)))
                .playAll();
    }

    /** A best-effort lease of one VM with one extra. */
    static LeaseRequest lease(int id, Timing timing, Capacity vm, String extra, String value) {
        return new LeaseRequest(id, timing, Nodes.of(1, vm), true, "", null, Map.of(extra, value));
    }

    double figure(String name) {
        return requireNonNull(figures.get(name));
    }

    @Override
    public void runFigure(String name, double value) {
        figures.put(name, value);
    }
}
