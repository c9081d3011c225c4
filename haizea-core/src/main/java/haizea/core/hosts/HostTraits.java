package haizea.core.hosts;

/**
 * What a site may say about its hosts besides their capacity.
 *
 * @param speed in MIPS for each core
 * @param peakWatts at full load
 */
public record HostTraits(String dataCentre, double speed, double peakWatts, double failuresPerHour) {
    public static final HostTraits USUAL = new HostTraits("", 1000, 250, 0);
}
