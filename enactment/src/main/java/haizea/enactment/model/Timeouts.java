package haizea.enactment.model;

import haizea.config.options.Configuration;
import haizea.config.options.EnactmentOptions;
import haizea.config.options.Options;

/** How long the supervisor waits for things, in milliseconds, and what it does when a lease fails. */
public record Timeouts(long poll, long shutdown, long grace, long action, long transfer, boolean exitsOnFailure) {
    private static final long CLEAN_SHUTDOWN = 60_000;

    /** For a guest that did not expect its end, since it is one only by what the store remembers. */
    public long unplannedShutdown() {
        return Math.max(shutdown, CLEAN_SHUTDOWN);
    }

    public static Timeouts of(Configuration config) {
        return new Timeouts(
                1000 * config.get(EnactmentOptions.POLL_INTERVAL),
                1000 * config.get(Options.SHUTDOWN_TIME),
                1000 * config.get(EnactmentOptions.VACATE_GRACE),
                1000 * config.get(EnactmentOptions.ACTION_TIMEOUT),
                1000 * config.get(EnactmentOptions.TRANSFER_TIMEOUT),
                config.get(Options.EXIT_ON_FAILURE));
    }
}
