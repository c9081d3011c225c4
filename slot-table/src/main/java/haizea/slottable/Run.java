package haizea.slottable;

/** Consecutive VMs of one shape on consecutive hosts, the same number on each. Hosts count from 0. */
public record Run(int firstHost, int hosts, int vmsPerHost, Resources shape) {
    public int endHost() {
        return firstHost + hosts;
    }

    public int vms() {
        return hosts * vmsPerHost;
    }

    /** Writes the host of each VM, from {@code firstVm} on. Each host's VMs begin {@code stride} after the last's. */
    public void number(int[] hostOfVm, int firstVm, int stride) {
        for (int layer = 0; layer < vmsPerHost; layer++) {
            for (int host = 0; host < hosts; host++) {
                hostOfVm[firstVm + layer + host * stride] = firstHost + host;
            }
        }
    }

    boolean continuesAs(Run next) {
        return endHost() == next.firstHost && vmsPerHost == next.vmsPerHost && shape.equals(next.shape);
    }
}
