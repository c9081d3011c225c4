package haizea.core.placement;

import haizea.core.hosts.HostTraits;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import java.util.stream.Stream;

/** The extras in which a simulated lease says what its VMs do. */
public final class Workloads {
    /** Each VM's use in percent of a core: one number, or one for each {@link #LOAD_PERIOD} of its run. */
    public static final String CPU_LOAD = "cpu-load";

    /** Millions of instructions for each VM of a best-effort lease, which ends when they are done. */
    public static final String WORK = "work";

    public static final long LOAD_PERIOD = 300;

    private Workloads() {}

    public static String[] loadWords(String series) {
        return series.strip().split("[\\s,;]+", -1);
    }

    /** Empty if the lease gives none. */
    public static double[] load(LeaseRequest request) {
        String series = request.extras().get(CPU_LOAD);
        return series == null
                ? new double[0]
                : Stream.of(loadWords(series)).mapToDouble(Double::parseDouble).toArray();
    }

    /** 0 if the lease gives none. */
    public static double work(LeaseRequest request) {
        String work = request.extras().get(WORK);
        return work == null || request.type() != LeaseType.BEST_EFFORT ? 0 : Double.parseDouble(work);
    }

    /** The MIPS that a VM gets: its share of cores, at the host's speed. */
    public static double mips(long cpuPercent, HostTraits host) {
        return (double) Math.max(1, cpuPercent) / 100 * host.speed();
    }
}
