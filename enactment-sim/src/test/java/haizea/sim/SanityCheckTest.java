package haizea.sim;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.slottable.Placement;
import org.junit.jupiter.api.Test;

class SanityCheckTest {
    private static final Capacity VM = Capacity.of(100, 1024);

    private final Site site = new Site(Nodes.of(2, VM));
    private final SanityCheck check = new SanityCheck(site);

    private void start(Timing timing, int host, long now) {
        Nodes vms = Nodes.of(1, VM);
        Slot slot =
                new Slot(Placement.of(site.groups(vms), new int[] {host}), now, now, now, 99, 99, Slot.Ending.FINISH);
        Lease planned =
                Lease.submitted(LeaseRequest.of(1, timing, vms, false), 0).planned(slot);
        check.leaseChanged(planned, planned.with(Stage.RUNNING, planned.plan()), now);
    }

    @Test
    void catchesAnOverbookedHost() {
        start(Timing.bestEffort(0, 99), 1, 0);

        assertThatThrownBy(() -> start(Timing.bestEffort(0, 99), 1, 5)).hasMessageContaining("overbooks CPU on host 2");
    }

    @Test
    void catchesALateReservation() {
        assertThatThrownBy(() -> start(Timing.reservation(0, 4, 95), 0, 5))
                .hasMessageContaining("starts at the wrong time");
    }
}
