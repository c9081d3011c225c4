package haizea.core.scheduling.settings;

import java.util.OptionalLong;

/**
 * How long a site takes to handle VMs.
 *
 * @param oneDisk whether all hosts save to one disk, so that no two VMs of a lease do so at once
 * @param commandSeconds the time to send one VM one command
 * @param marginSeconds added to each suspension, so that a slow one still ends in time
 */
public record OverheadRates(
        DiskRate suspend,
        DiskRate resume,
        boolean oneDisk,
        long commandSeconds,
        long shutdownSeconds,
        long marginSeconds,
        double linkMegabitsPerSecond) {

    /** The speed of writing or reading a VM's memory, unless a fixed time overrides it. */
    public record DiskRate(double megabytesPerSecond, OptionalLong fixedSeconds) {}

    /** The time for one VM, its command included. */
    public long seconds(DiskRate rate, long megabytes) {
        return rate.fixedSeconds.isPresent()
                ? Math.max(rate.fixedSeconds.getAsLong(), commandSeconds)
                : (long) Math.ceil(megabytes / rate.megabytesPerSecond) + commandSeconds;
    }

    public long linkSeconds(long megabytes) {
        return (long) Math.ceil(megabytes * 8 / linkMegabitsPerSecond);
    }
}
