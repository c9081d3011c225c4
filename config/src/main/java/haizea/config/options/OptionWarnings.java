package haizea.config.options;

import haizea.config.ini.Option;
import java.util.List;
import java.util.function.Consumer;

/** Warns of values that are valid, but have no effect beside the others or go by an old name. */
final class OptionWarnings {
    private final Configuration config;
    private final Consumer<String> warnings;

    OptionWarnings(Configuration config, Consumer<String> warnings) {
        this.config = config;
        this.warnings = warnings;
    }

    void give() {
        warnIfIdle(Options.REAL_CLOCK, !config.hasRealHosts(), "mode: simulated");
        warnIfIdle(LibvirtOptions.HOSTS, config.get(Options.MODE) == Options.Mode.LIBVIRT, "mode: libvirt");
        warnIfIdle(
                Options.BACKFILLING_RESERVATIONS,
                config.get(Options.BACKFILLING) == Options.Backfilling.INTERMEDIATE,
                "backfilling: intermediate");
        warnIfIdle(Options.STOP_WHEN_TIME, config.get(Options.STOP_WHEN) == Options.StopWhen.EXACT, "stop-when: exact");
        for (Option<?> overhead : List.of(Options.RUNTIME_SLOWDOWN, Options.BOOT_OVERHEAD)) {
            warnIfIdle(overhead, config.get(Options.ADD_OVERHEAD) != Options.AddOverhead.NONE, "add-overhead");
        }
        warnIfIdle(
                PricingOptions.RATE,
                config.get(Options.POLICY_PRICING).builtIn() != Options.Pricing.FREE,
                "policy-pricing");
        warnIfIdle(ImageOptions.IMAGE_CACHES, config.get(Options.TRANSFER_IMAGES), "lease-preparation: imagetransfer");
        warnIfIdle(
                Options.PROBES,
                config.find(Options.DATAFILE).isPresent() || !Configuration.namesClass(config.get(Options.PROBES)),
                "datafile");
        String probes = config.text(Options.PROBES).orElseThrow();
        if (List.of(probes.replace('\n', ' ').split(" ", -1)).contains("utilization")) {
            warnings.accept(config.place(Options.PROBES) + ": the probe utilization is now called cpu-utilization");
        }
    }

    private void warnIfIdle(Option<?> option, boolean counts, String needed) {
        if (!counts
                && config.text(option)
                        .filter(text -> !text.equals(option.byDefault()))
                        .isPresent()) {
            warnings.accept(config.place(option) + ": " + option.name() + " has no effect without " + needed);
        }
    }
}
