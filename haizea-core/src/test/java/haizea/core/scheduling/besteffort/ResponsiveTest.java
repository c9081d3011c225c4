package haizea.core.scheduling.besteffort;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Slot;
import haizea.core.lease.Timing;
import haizea.core.policy.Limits;
import haizea.core.policy.Preemption;
import haizea.core.policy.QueueOrder;
import haizea.core.policy.Responsive;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.testing.Audit;
import haizea.core.testing.Lab;
import haizea.core.testing.RandomLab;
import haizea.slottable.Interval;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResponsiveTest {
    private final Lab lab = new Lab();

    @BeforeEach
    void responsive() {
        lab.order = site -> new Responsive(site, new QueueOrder.Trials(300, 200));
    }

    @Test
    void aNewcomerRunsAtOnceAndThoseWhoGaveWayGoOnAfterIt() {
        lab.bestEffort(3, 10_000);
        lab.bestEffort(1, 10_000);
        lab.at(1000).bestEffort(1, 50_000);

        assertThat(lab.story(1)).containsExactly("run 0-10000");
        assertThat(lab.story(2))
                .containsExactly("run 0-1000", "suspend 1000-1032", "resume 1364-1396", "run 1396-10396");
        assertThat(lab.story(3)).startsWith("run 1032-1332", "suspend 1332-1364");
    }

    @Test
    void nobodyGivesWayBeforeItsLeastRun() {
        lab.bestEffort(4, 10_000);
        lab.at(100).bestEffort(1, 100);
        assertThat(lab.state(1)).isEqualTo(LeaseState.ACTIVE);

        assertThat(lab.at(200).starts()).containsExactly(0L, 232L);
    }

    @Test
    void aLeaseThatIsNotPreemptibleKeepsItsHosts() {
        lab.submit(Timing.bestEffort(0, 10_000), Nodes.of(4, Lab.VM), false);
        lab.at(1000).bestEffort(1, 100);

        assertThat(lab.starts()).containsExactly(0L, 10_000L);
    }

    @Test
    void aUserWhoMayNotPreemptGetsNoTrial() {
        lab.limits = user -> new Limits.Allowance(Interval.NEVER, Interval.NEVER, false, 1, List.of());
        lab.bestEffort(4, 10_000);
        lab.at(1000).bestEffort(1, 100);

        assertThat(lab.starts()).containsExactly(0L, 10_000L);
    }

    @Test
    void withoutSuspensionSmallLeasesGoFirstButNotForEver() {
        lab.suspension = SchedulerSettings.Suspension.NONE;
        lab.reservations = 0;
        lab.bestEffort(4, 50_000);
        lab.bestEffort(4, 100_000);
        lab.at(1000).bestEffort(4, 100);
        lab.at(45_000).bestEffort(4, 100);

        assertThat(lab.starts()).containsExactly(0L, 50_100L, 50_000L, 150_100L);
    }

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void trialRunsBreakNoPromise(int seed) {
        RandomLab random = seed % 2 == 0 ? new RandomLab(seed) : new RandomLab(seed).withAnyModule();
        random.lab.order = site -> new Responsive(site, new QueueOrder.Trials(1 + seed % 200, seed % 7 * 10L));

        new Audit(random.play(100), random.endedEarly).check();
    }

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void trialRunsThrowNoWorkAway(int seed) {
        RandomLab random = new RandomLab(seed);
        random.lab.preemption = Preemption.NONE;
        random.lab.order = site -> new Responsive(site, new QueueOrder.Trials(1 + seed % 200, seed % 7 * 10L));
        random.lab.watchers.add(new Probe() {
            @Override
            public void leaseChanged(Lease before, Lease after, long now) {
                assertThat(after.plan()).noneMatch(slot -> slot.ending() == Slot.Ending.RESTART);
            }
        });

        assertThat(random.play(100).scheduler().unfinished()).isEmpty();
    }
}
