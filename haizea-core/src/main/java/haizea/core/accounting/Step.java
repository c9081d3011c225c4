package haizea.core.accounting;

import org.jspecify.annotations.Nullable;

/** Something that consecutive VMs of a lease did at the same time, on consecutive hosts. Both count from 0. */
public record Step(
        int lease, Phase phase, int firstVm, int firstHost, int hosts, int vmsPerHost, long start, long end) {
    public Step thrownAway() {
        return phase == Phase.RUN
                ? new Step(lease, Phase.LOST, firstVm, firstHost, hosts, vmsPerHost, start, end)
                : this;
    }

    /** This step widened by one host with one VM, if that is what comes next. */
    @Nullable
    public Step joinedWith(Step next) {
        boolean alike = phase == next.phase && start == next.start && end == next.end && vmsPerHost == 1;
        return alike && next.firstVm == firstVm + hosts && next.firstHost == firstHost + hosts
                ? new Step(lease, phase, firstVm, firstHost, hosts + 1, 1, start, end)
                : null;
    }
}
