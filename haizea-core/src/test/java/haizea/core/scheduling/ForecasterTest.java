package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.policy.Limits;
import haizea.core.testing.Lab;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ForecasterTest {
    private final Lab lab = new Lab();

    @Test
    void forecastsComeTrueAndChangeNothing() {
        IntStream.range(0, 4).forEach(n -> lab.submit(Timing.bestEffort(0, 100), Nodes.of(3, Lab.VM), false));
        lab.reserve(4, 1000, 100);
        List<Lease> before = lab.scheduler().unfinished();
        Forecaster forecaster = lab.scheduler().forecast();
        LeaseRequest whole = LeaseRequest.of(99, Timing.reservation(0, 0, 50), Nodes.of(4, Lab.VM), false);

        assertThat(forecaster.queue(0, 9)).extracting(Forecaster.Waiting::start).containsExactly(200L, 300L);
        assertThat(forecaster
                        .preview(List.of(LeaseRequest.of(99, Timing.bestEffort(0, 10), Nodes.of(4, Lab.VM), false)))
                        .get(0)
                        .start())
                .isEqualTo(400);
        assertThat(forecaster.openings(whole, 5))
                .containsExactly(new Forecaster.Opening(200, 800, false), new Forecaster.Opening(1100, NEVER, false));
        assertThat(forecaster.longestSeconds(whole)).isZero();

        assertThat(lab.scheduler().unfinished()).isEqualTo(before);
        assertThat(lab.starts()).containsExactly(0L, 100L, 200L, 300L, 1000L);
    }

    @Test
    void offersKeepToEveryLimit() {
        lab.limits = user -> new Limits.Allowance(
                900, 5000, true, 1, Lab.allowance("all", 3, NEVER).accounts());
        lab.reserve(2, 100, 200);
        lab.reserve(2, 4500, 900);
        LeaseRequest two = LeaseRequest.of(1, Timing.reservation(0, 0, 50), Nodes.of(2, Lab.VM), false);

        assertThat(lab.scheduler().forecast().openings(two, 5))
                .containsExactly(new Forecaster.Opening(0, 100, false), new Forecaster.Opening(300, 900, false));
        assertThat(lab.scheduler().forecast().longestSeconds(two)).isEqualTo(100);
    }
}
