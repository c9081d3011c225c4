package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;
import haizea.core.lease.LoadLimit;
import haizea.core.lease.Site;
import haizea.core.placement.Baselines;
import haizea.core.placement.BatchGenetic;
import haizea.core.placement.BatchHeuristic;
import haizea.core.placement.GeneticBalancing;
import haizea.core.placement.HillClimbing;
import haizea.core.placement.HostSelection;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.TaskMapper;
import haizea.core.placement.Threshold;
import haizea.core.scheduling.settings.PlacementSettings;
import haizea.formats.text.Times;
import org.jspecify.annotations.Nullable;

/** The options of {@code [placement]}, and the modules that they stand for. */
public final class PlacementOptions {
    static final Section SECTION = new Section("placement");

    public enum HostPolicy {
        GREEDY,
        NO_POLICY,
        GENETIC,
        THRESHOLD,
        HILL_CLIMBING,
        LEAST_LOADED,
        ROUND_ROBIN,
        RANDOM,
        SHORTEST_QUEUE,
        REACTIVE
    }

    public enum Mapper {
        GREEDY,
        DEADLINE,
        BATCH_GENETIC,
        MIN_MIN,
        MAX_MIN
    }

    private static final Type<Double> SHARE = Type.decimal(0, 1);
    private static final Type<Long> POSITIVE_SECONDS = Type.whole(1, Times.MAX_SECONDS);

    public static final Option<Long> SEED = SECTION.declare(
            "placement-seed", Type.whole(Long.MIN_VALUE, Long.MAX_VALUE), "0", "For every random choice of a module.");
    static final Option<Long> LOAD_WINDOW =
            SECTION.declare("load-window", Type.SECONDS, "900", "Over which a VM's CPU use is averaged. ");
    static final Option<Long> INTERVAL = SECTION.declare(
            "balance-interval", POSITIVE_SECONDS, "300", "The least seconds between two decisions to move VMs.");
    static final Option<Long> COOLDOWN = SECTION.declare(
            "migration-cooldown",
            Type.SECONDS,
            "600",
            "How long a VM stays after a live migration. It does not go back for four times as long.");
    static final Option<Long> MOST_MOVES =
            SECTION.declare("max-migrations", Type.whole(1, 1_000_000), "16", "Live migrations under way at once.");
    static final Option<Double> SIGMA = SECTION.declare(
            "genetic-deviation",
            Type.decimal(0, 1e9),
            "0.5",
            "The deviation of the hosts' loads to stay within, in percent of a core.");
    static final Option<Double> MOVE_COST = SECTION.declare(
            "genetic-move-cost",
            Type.decimal(0, 1e9),
            "0.035",
            "Where that is out of reach: what a move must take off the sum of squared deviations, as a share of the squared mean load.");
    static final Option<Long> POPULATION =
            SECTION.declare("genetic-population", Type.whole(4, 10_000), "50", "For `genetic` and `batch-genetic`.");
    static final Option<Long> GENERATIONS = SECTION.declare(
            "genetic-generations",
            Type.whole(1, 100_000),
            "100",
            "For `genetic`; `batch-genetic` takes up to four times as many.");
    static final Option<Double> CROSSOVER =
            SECTION.declare("genetic-crossover", SHARE, "0.9", "The chance that a child has two parents.");
    static final Option<Double> UPPER = SECTION.declare(
            "threshold-upper",
            Type.decimal(0.01, 1),
            "0.8",
            "The most booked load of a host under `threshold`; there and under `reactive`, also the CPU use above which VMs leave.");
    static final Option<Double> LOWER = SECTION.declare(
            "threshold-lower", SHARE, "0.2", "The booked load below which a host is avoided and drained.");
    static final Option<Double> CPU_WEIGHT = SECTION.declare(
            "threshold-cpu-weight", SHARE, "0.5", "The weight of CPU in the booked load; memory has the rest.");
    static final Option<Double> RELIANCE = SECTION.declare(
            "hill-reliance", SHARE, "0.3", "How much a host's weight counts against its expected finish.");
    static final Option<Double> CRASH = SECTION.declare(
            "hill-crash-factor",
            SHARE,
            "0.001",
            "What is left of a host's weight when it fails; 1 is the paper's rule.");
    static final Option<Long> RECOVERY = SECTION.declare(
            "hill-recovery",
            POSITIVE_SECONDS,
            "86400",
            "The seconds in which a lost weight is half regained, on a logarithmic scale.");

    private PlacementOptions() {}

    /** The site as the chosen module needs the slot table to see it. */
    public static Site site(Configuration config, Site site) {
        try {
            return config.get(Options.POLICY_HOST_SELECTION).builtIn() == HostPolicy.THRESHOLD
                    ? site.limitedTo(limit(config))
                    : site;
        } catch (IllegalArgumentException e) {
            throw config.problem(Options.POLICY_HOST_SELECTION, String.valueOf(e.getMessage()));
        }
    }

    static boolean movesVms(@Nullable HostPolicy policy) {
        return policy == HostPolicy.GENETIC || policy == HostPolicy.THRESHOLD || policy == HostPolicy.REACTIVE;
    }

    static PlacementSettings settings(Configuration config, Site site) {
        return new PlacementSettings(
                module(config, site),
                mapper(config, site),
                config.get(LOAD_WINDOW),
                config.get(INTERVAL),
                config.get(COOLDOWN),
                config.get(MOST_MOVES).intValue());
    }

    private static PlacementModule module(Configuration config, Site site) {
        Pluggable<HostPolicy> chosen = config.get(Options.POLICY_HOST_SELECTION);
        if (chosen.builtIn() == null) {
            PlacementModule own = chosen.load(PlacementModule.class, config, Options.POLICY_HOST_SELECTION)
                    .make(site);
            if (own.movesVms() && !config.isGiven(Options.MIGRATION)) {
                throw config.problem(
                        Options.POLICY_HOST_SELECTION,
                        chosen.className() + " moves VMs, so say whether it may with migration: yes or no");
            }
            return own;
        }
        return switch (chosen.builtIn()) {
            case GREEDY -> HostSelection.GREEDY;
            case NO_POLICY -> HostSelection.IN_ORDER;
            case GENETIC ->
                new GeneticBalancing(
                        new GeneticBalancing.Settings(
                                config.get(SIGMA),
                                config.get(MOVE_COST),
                                config.get(POPULATION).intValue(),
                                config.get(GENERATIONS).intValue(),
                                config.get(CROSSOVER)),
                        config.get(SEED));
            case THRESHOLD -> new Threshold(limit(config), config.get(LOWER));
            case HILL_CLIMBING ->
                new HillClimbing(
                        site, new HillClimbing.Settings(config.get(RELIANCE), config.get(CRASH), config.get(RECOVERY)));
            case LEAST_LOADED -> Baselines.leastLoaded();
            case ROUND_ROBIN -> Baselines.roundRobin();
            case RANDOM -> Baselines.random(config.get(SEED));
            case SHORTEST_QUEUE -> Baselines.shortestQueue();
            case REACTIVE -> Baselines.reactive(config.get(UPPER));
        };
    }

    private static @Nullable TaskMapper mapper(Configuration config, Site site) {
        Pluggable<Mapper> chosen = config.get(Options.MAPPER);
        if (chosen.builtIn() == null) {
            return chosen.load(TaskMapper.class, config, Options.MAPPER).make(site);
        }
        return switch (chosen.builtIn()) {
            case GREEDY, DEADLINE -> null;
            case BATCH_GENETIC ->
                new BatchGenetic(
                        config.get(POPULATION).intValue(),
                        4 * config.get(GENERATIONS).intValue(),
                        config.get(SEED));
            case MIN_MIN -> BatchHeuristic.MIN_MIN;
            case MAX_MIN -> BatchHeuristic.MAX_MIN;
        };
    }

    private static LoadLimit limit(Configuration config) {
        if (config.isGiven(LOWER) && config.get(LOWER) > config.get(UPPER)) {
            throw config.problem(LOWER, "threshold-lower is above threshold-upper");
        }
        return new LoadLimit(config.get(UPPER), config.get(CPU_WEIGHT));
    }
}
