package haizea.config.options;

import static java.util.Objects.requireNonNull;

import haizea.config.ini.Option;
import haizea.config.plugin.Plugin;
import haizea.core.accounting.Probe;
import haizea.core.accounting.ProbeMaker;
import haizea.core.accounting.probes.ProbeKind;
import haizea.core.lease.Site;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.TaskMapper;
import haizea.core.policy.AdaptivePricing;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.policy.FairShare;
import haizea.core.policy.Policies;
import haizea.core.policy.PreemptionPolicy;
import haizea.core.policy.PricingPolicy;
import haizea.core.policy.QueueOrder;
import haizea.core.policy.Responsive;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.OverheadRates;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.simulation.SimulatedHosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Turns a configuration into the scheduler's settings. */
public final class SchedulingOptions {
    private static final Map<Class<?>, Option<?>> OPTION_OF_ROLE = Map.of(
            AdmissionPolicy.class, Options.POLICY_ADMISSION,
            PreemptionPolicy.class, Options.POLICY_PREEMPTION,
            PricingPolicy.class, Options.POLICY_PRICING,
            QueueOrder.class, Options.QUEUE_ORDER,
            PlacementModule.class, Options.POLICY_HOST_SELECTION,
            TaskMapper.class, Options.MAPPER);

    private SchedulingOptions() {}

    /** With the default in place of the user's class in this role. */
    public static Configuration withoutPlugin(Configuration config, Class<?> role) {
        return config.withDefault(requireNonNull(OPTION_OF_ROLE.get(role)));
    }

    public static SchedulerSettings settings(Configuration config, Site site) {
        return new SchedulerSettings(
                futureReservations(config),
                config.get(Options.SUSPENSION),
                new SchedulerSettings.GapThreshold(
                        config.get(Options.THRESHOLD_FACTOR), optional(config, Options.FORCE_THRESHOLD)),
                config.get(Options.MIGRATION),
                config.get(Options.DEADLINE_PLANNING),
                new OverheadRates(
                        new OverheadRates.DiskRate(
                                config.get(Options.SUSPEND_RATE), optional(config, Options.OVERRIDE_SUSPEND_TIME)),
                        new OverheadRates.DiskRate(
                                config.get(Options.RESUME_RATE), optional(config, Options.OVERRIDE_RESUME_TIME)),
                        config.get(Options.GLOBAL_EXCLUSION),
                        config.get(Options.ENACTMENT_OVERHEAD),
                        config.get(Options.SHUTDOWN_TIME),
                        config.hasRealHosts() ? config.get(EnactmentOptions.VACATE_MARGIN) : 0,
                        config.get(Options.BANDWIDTH)),
                images(config),
                PlacementOptions.settings(config, site),
                new Policies(
                        policy(config, Options.POLICY_ADMISSION, AdmissionPolicy.class, site),
                        policy(config, Options.POLICY_PREEMPTION, PreemptionPolicy.class, site),
                        pricing(config, site),
                        order(config, site),
                        LimitOptions.limits(config)));
    }

    /** Users' own classes are loaded now, and made with the run's accounts. */
    public static List<ProbeMaker> probes(Configuration config) {
        List<ProbeMaker> makers = new ArrayList<>();
        for (Pluggable<ProbeKind> chosen : config.get(Options.PROBES)) {
            if (chosen.builtIn() == null) {
                Plugin<Probe> own = chosen.load(Probe.class, config, Options.PROBES);
                makers.add((books, site, settings) -> own.make(books, site));
            } else {
                makers.add(chosen.builtIn());
            }
        }
        return makers;
    }

    private static <R, T extends R> R policy(
            Configuration config, Option<Pluggable<T>> option, Class<R> role, Site site) {
        Pluggable<T> chosen = config.get(option);
        return chosen.builtIn() == null ? chosen.load(role, config, option).make(site) : chosen.builtIn();
    }

    private static QueueOrder order(Configuration config, Site site) {
        Pluggable<Options.Order> chosen = config.get(Options.QUEUE_ORDER);
        if (chosen.builtIn() == null) {
            return chosen.load(QueueOrder.class, config, Options.QUEUE_ORDER).make(site);
        }
        return switch (chosen.builtIn()) {
            case FCFS -> QueueOrder.FCFS;
            case RESPONSIVE ->
                new Responsive(
                        site, new QueueOrder.Trials(config.get(Options.TRIAL_RUN), config.get(Options.LEAST_RUN)));
            case FAIR_SHARE -> new FairShare(site, halfLifeSeconds(config));
        };
    }

    public static long halfLifeSeconds(Configuration config) {
        return Math.max(1, config.get(Options.FAIR_SHARE_HALF_LIFE));
    }

    public static SimulatedHosts.Faults faults(Configuration config) {
        return new SimulatedHosts.Faults(config.get(Options.FAILURE_SEED), config.get(Options.REPAIR_TIME));
    }

    public static ImageSettings images(Configuration config) {
        if (!config.get(Options.TRANSFER_IMAGES)) {
            return ImageSettings.UNMANAGED;
        }
        return new ImageSettings(
                true,
                config.get(ImageOptions.MULTICAST),
                config.get(ImageOptions.JOIN_TRANSFERS),
                optional(config, ImageOptions.FORCE_TRANSFER_TIME),
                config.get(ImageOptions.IMAGE_CACHES) ? config.get(ImageOptions.CACHE_SIZE) : 0);
    }

    private static PricingPolicy pricing(Configuration config, Site site) {
        Pluggable<Options.Pricing> chosen = config.get(Options.POLICY_PRICING);
        if (chosen.builtIn() == null) {
            return chosen.load(PricingPolicy.class, config, Options.POLICY_PRICING)
                    .make(site);
        }
        return switch (chosen.builtIn()) {
            case FREE -> PricingPolicy.constant(0);
            case CONSTANT -> PricingPolicy.constant(config.get(PricingOptions.RATE));
            case RANDOM -> {
                if (config.get(PricingOptions.MAX_RATE) < config.get(PricingOptions.MIN_RATE)) {
                    throw config.problem(PricingOptions.MAX_RATE, "max-rate is below min-rate");
                }
                yield PricingPolicy.random(
                        config.get(PricingOptions.MIN_RATE),
                        config.get(PricingOptions.MAX_RATE),
                        config.get(PricingOptions.PRICING_SEED));
            }
            case MAXIMUM ->
                PricingPolicy.maximum(config.find(PricingOptions.RATE).orElse(0.0));
            case ADAPTIVE -> {
                if (config.get(PricingOptions.RATE) == 0) {
                    throw config.problem(PricingOptions.RATE, "an adaptive rate of 0 could never rise");
                }
                yield new AdaptivePricing(config.get(PricingOptions.RATE));
            }
        };
    }

    private static int futureReservations(Configuration config) {
        return switch (config.get(Options.BACKFILLING)) {
            case OFF -> 0;
            case AGGRESSIVE -> 1;
            case INTERMEDIATE -> config.get(Options.BACKFILLING_RESERVATIONS).intValue();
            case CONSERVATIVE -> Integer.MAX_VALUE;
        };
    }

    private static OptionalLong optional(Configuration config, Option<Long> option) {
        return config.find(option).isPresent() ? OptionalLong.of(config.get(option)) : OptionalLong.empty();
    }
}
