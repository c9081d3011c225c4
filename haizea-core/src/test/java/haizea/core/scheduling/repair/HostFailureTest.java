package haizea.core.scheduling.repair;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.accounting.Phase;
import haizea.core.accounting.Step;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.reason.ReasonCode;
import haizea.core.testing.Lab;
import org.junit.jupiter.api.Test;

class HostFailureTest {
    private final Lab lab = new Lab();

    @Test
    void aFailureRequeuesMovesOrAtLastFails() {
        lab.hosts = Nodes.of(2, Lab.VM);
        lab.bestEffort(1, 1000);
        lab.reserve(1, 5000, 100);
        lab.reserve(2, 6000, 100);
        lab.reserve(2, 8000, 100);

        lab.at(100).scheduler().reportHost(0, false);
        lab.at(100).at(7000).scheduler().reportHost(0, true);

        assertThat(lab.story(1)).containsExactly("lost 0-100", "run 100-1100");
        assertThat(lab.steps).contains(new Step(2, Phase.RUN, 0, 1, 1, 1, 5000, 5100));
        assertThat(lab.leases.get(3).outcome())
                .isEqualTo(Outcome.failed(
                        ReasonCode.HOST_FAILED.because("its host failed, and no other had room for it in time")));
        assertThat(lab.story(4)).containsExactly("run 8000-8100");
    }

    @Test
    void aRunningReservationStartsAgainElsewhereAndKeepsItsEnd() {
        lab.reserve(1, 0, 1000);

        lab.at(400).scheduler().reportHost(0, false);

        assertThat(lab.at(400).story(1)).containsExactly("lost 0-400", "run 400-1000");
    }

    @Test
    void aLeaseThatNeverOutlastsItsHostFailsInTheEnd() {
        lab.hosts = Nodes.of(1, Lab.VM);
        lab.bestEffort(1, 100);

        for (long time = 10; lab.state(1) != LeaseState.FAIL && time < 50_000; time += 10) {
            lab.at(time).scheduler().reportHost(0, false);
            lab.scheduler().reportHost(0, true);
            lab.at(time);
        }

        assertThat(lab.leases.get(1).outcome())
                .isEqualTo(Outcome.failed(ReasonCode.HOST_FAILED.because("its hosts failed under it 1000 times")));
    }
}
