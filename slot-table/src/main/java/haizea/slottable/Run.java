package haizea.slottable;

/** Consecutive VMs of one shape on consecutive hosts, the same number on each. Hosts count from 0. */
public record Run(int firstHost, int hosts, int vmsPerHost, Resources shape) {
    public int endHost() {
        return firstHost + hosts;
    }

    public int vms() {
        return hosts * vmsPerHost;
    }

    boolean continuesAs(Run next) {
        return endHost() == next.firstHost && vmsPerHost == next.vmsPerHost && shape.equals(next.shape);
    }
}
