package haizea.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.placement.BatchHeuristic;
import haizea.core.testing.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeTest {
    private final Lab lab = new Lab();

    @Test
    void aRunningReservationIsExtendedOverBestEffortButNotOverAPromise() {
        lab.reserve(4, 0, 100);
        lab.bestEffort(4, 50);
        lab.reserve(1, 300, 10);
        lab.at(10);
        List<Lease> before = lab.scheduler().unfinished();

        assertThat(lab.change(1, Lab.lasting(301)))
                .contains("its hosts are needed by others; it can be extended by 200 s at most");
        assertThat(lab.scheduler().unfinished()).isEqualTo(before);
        assertThat(lab.change(1, Lab.lasting(300))).isEmpty();
        assertThat(lab.change(1, Lab.lasting(10))).get().asString().contains("end it instead");

        assertThat(lab.starts()).containsExactly(0L, 310L, 300L);
    }

    @Test
    void aBestEffortLeaseThatOutgrowsItsGapIsSuspendedAndOneThatCannotBeIsRefused() {
        lab.bestEffort(2, 100);
        lab.submit(Timing.bestEffort(0, 100), Nodes.of(2, Lab.VM), false);
        lab.reserve(4, 500, 100);

        assertThat(lab.change(1, Lab.lasting(1000))).isEmpty();
        assertThat(lab.change(2, Lab.lasting(1000))).get().asString().endsWith("400 s at most");
        assertThat(lab.change(2, Lab.lasting(50))).isEmpty();

        assertThat(lab.story(1)).containsExactly("run 0-468", "suspend 468-500", "resume 600-632", "run 632-1164");
        assertThat(lab.story(2)).containsExactly("run 0-50");
    }

    @Test
    void aReservationMovesOrKeepsItsTime() {
        lab.reserve(4, 100, 100);
        lab.reserve(4, 300, 100);

        assertThat(lab.change(1, request -> request.with(Timing.reservation(0, 250, 100), request.nodes())))
                .isPresent();
        assertThat(lab.change(2, request -> request.with(Timing.reservation(0, 250, 100), request.nodes())))
                .isEmpty();

        assertThat(lab.starts()).containsExactly(100L, 250L);
    }

    @Test
    void aRunningLeaseGrowsAndShrinks() {
        lab.reserve(2, 0, 100);
        lab.at(10);

        assertThat(lab.change(1, Lab.sized(5))).get().asString().contains("the whole site holds 4");
        assertThat(lab.change(1, Lab.sized(4))).isEmpty();
        lab.at(20).bestEffort(3, 10);
        assertThat(lab.change(1, Lab.sized(1))).isEmpty();

        assertThat(lab.starts()).containsExactly(0L, 20L);
        assertThat(lab.leases.get(1).progress().ranSeconds()).isEqualTo(100);
    }

    @Test
    void aTaskThatGrowsLeavesTheOneHostThatItWasMappedTo() {
        lab.mapper = BatchHeuristic.MIN_MIN;
        lab.reserve(4, 0, 100);
        lab.bestEffort(1, 50);
        lab.bestEffort(1, 50);

        assertThat(lab.change(2, Lab.sized(3))).isEmpty();
        assertThat(lab.change(3, Lab.sized(2))).isEmpty();
        lab.bestEffort(1, 50);
        lab.cancel(1);

        assertThat(lab.leases.get(2).slot().placement().vms()).isEqualTo(3);
        assertThat(lab.at(50).leases.get(3).slot().placement().vms()).isEqualTo(2);
    }
}
