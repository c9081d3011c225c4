package haizea.core.lease;

/**
 * A bound on each host's booked load, which is a weighted sum of the shares of its CPU and its memory.
 *
 * @param upper from 0 to 1
 */
public record LoadLimit(double upper, double cpuWeight) {
    /** The slot table counts load in these parts of a host. */
    private static final double PARTS = 1e9;

    public double share(double cpu, double memory, Capacity host) {
        return cpuWeight * cpu / (double) Math.max(1, host.cpu())
                + (1 - cpuWeight) * memory / (double) Math.max(1, host.memory());
    }

    long partsOfAHost() {
        return Math.round(upper * PARTS);
    }

    /** A VM that is too large takes them all, and so needs a host to itself. An exempt one may fill a host. */
    long partsOf(Capacity vm, Capacity host, boolean exempt) {
        double share = share((double) vm.cpu(), (double) vm.memory(), host);
        return Math.min(partsOfAHost(), (long) (share * PARTS * (exempt ? upper : 1) + 1e-3));
    }
}
