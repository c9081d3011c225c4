package haizea.config.options;

import haizea.core.policy.Policies;
import haizea.core.scheduling.OverheadRates;
import haizea.core.scheduling.SchedulerSettings;
import java.util.OptionalLong;

/** Turns a configuration into the scheduler's settings. */
public final class SchedulingOptions {
    private SchedulingOptions() {}

    public static SchedulerSettings settings(Configuration config) {
        return new SchedulerSettings(
                futureReservations(config),
                config.get(Options.SUSPENSION),
                new SchedulerSettings.GapThreshold(
                        config.get(Options.THRESHOLD_FACTOR), optional(config, Options.FORCE_THRESHOLD)),
                config.get(Options.MIGRATION),
                new OverheadRates(
                        new OverheadRates.DiskRate(
                                config.get(Options.SUSPEND_RATE), optional(config, Options.OVERRIDE_SUSPEND_TIME)),
                        new OverheadRates.DiskRate(
                                config.get(Options.RESUME_RATE), optional(config, Options.OVERRIDE_RESUME_TIME)),
                        config.get(Options.GLOBAL_EXCLUSION),
                        config.get(Options.ENACTMENT_OVERHEAD),
                        config.get(Options.SHUTDOWN_TIME),
                        config.get(Options.BANDWIDTH)),
                new Policies(
                        config.get(Options.POLICY_ADMISSION),
                        config.get(Options.POLICY_PREEMPTION),
                        config.get(Options.POLICY_HOST_SELECTION)));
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
