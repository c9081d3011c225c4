package haizea.core.scheduling.repair;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.testing.Lab;
import haizea.slottable.Interval;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class MaintenanceTest {
    private final Lab lab = new Lab();

    private MaintenancePlanner.Result close(int host, long start, long end, MaintenancePlanner.Mode mode) {
        BitSet hosts = new BitSet();
        hosts.set(host);
        MaintenancePlanner.Result result =
                lab.scheduler().maintain().close(new Maintenance(1, hosts, start, end, ""), mode);
        lab.scheduler().settle();
        return result;
    }

    @Test
    void aDrainMovesWhatItCanAndOtherwiseChangesNothing() {
        lab.reserve(3, 0, 1000);
        lab.reserve(4, 2000, 100);
        lab.at(10);
        List<Lease> before = lab.scheduler().unfinished();

        MaintenancePlanner.Result refused = close(0, 0, Interval.HORIZON, MaintenancePlanner.Mode.UNLESS_HARMFUL);
        assertThat(refused.isMade()).isFalse();
        assertThat(refused.effects())
                .extracting(MaintenancePlanner.Effect::isHarmful)
                .containsExactly(false, true);
        assertThat(lab.scheduler().unfinished()).isEqualTo(before);

        assertThat(close(0, 0, 2000, MaintenancePlanner.Mode.UNLESS_HARMFUL).isMade())
                .isTrue();
        assertThat(lab.leases.get(1).slot().placement().hostOfEachVm()).containsExactly(3, 1, 2);
        assertThat(lab.reserve(4, 1500, 10).state()).isEqualTo(LeaseState.REJECTED);
        lab.scheduler().maintain().open(1);
        assertThat(lab.reserve(4, 1500, 10).state()).isEqualTo(LeaseState.READY);
    }

    @Test
    void aDrainWaitsForASuspensionAndAForcedOneEndsWhatCannotLeave() {
        lab.hosts = Nodes.of(1, Capacity.of(200, 2048));
        lab.bestEffort(1, 1000);
        lab.reserve(1, 0, 1000);

        assertThat(lab.at(10).scheduler().now()).isEqualTo(10);
        assertThat(close(0, 0, 500, MaintenancePlanner.Mode.FORCED)
                        .maintenance()
                        .start())
                .isEqualTo(42);

        assertThat(lab.story(1)).containsExactly("run 0-10", "suspend 10-42", "resume 500-532", "run 532-1522");
        assertThat(lab.story(2)).containsExactly("run 0-42");
    }
}
