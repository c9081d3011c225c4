package haizea.core.scheduling.reservation;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Timing;
import haizea.core.policy.Preemption;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.testing.Lab;
import haizea.core.testing.RandomLab;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlineTest {
    private final Lab lab = new Lab();

    @BeforeEach
    void withoutPreemption() {
        lab.preemption = Preemption.NONE;
    }

    @ParameterizedTest
    @CsvSource({"SIMPLE, REJECTED, 100", "SWAP, READY, 1100", "BACKFILL, READY, 1100"})
    void aLeaseThatHasNotStartedMakesWayForAMoreUrgentOne(
            SchedulerSettings.DeadlinePlanning planning, LeaseState second, long firstStart) {
        lab.planning = planning;
        lab.submit(Timing.byDeadline(0, 100, 1000, 5000), Nodes.of(4, Lab.VM), false);

        assertThat(lab.byDeadline(4, 100, 1000, 1100).state()).isEqualTo(second);
        assertThat(lab.starts().get(0)).isEqualTo(firstStart);
    }

    @Test
    void onlyBackfillSplitsALeaseAndItPaysForThat() {
        Lab swapping = new Lab();
        swapping.planning = SchedulerSettings.DeadlinePlanning.SWAP;
        for (Lab site : List.of(lab, swapping)) {
            site.reserve(4, 1000, 1000);
            site.byDeadline(4, 0, 1500, 2564);
        }

        assertThat(lab.story(2)).containsExactly("run 0-968", "suspend 968-1000", "resume 2000-2032", "run 2032-2564");
        assertThat(swapping.leases.get(2).explanation(String::valueOf))
                .endsWith("the earliest deadline that would be accepted is 3500");
    }

    @Test
    void aRunningLeaseMovesOnlyIfThePolicyAllows() {
        Lab allowing = new Lab();
        allowing.preemption = Preemption.DEADLINE;
        for (Lab site : List.of(lab, allowing)) {
            site.byDeadline(4, 0, 1000, 5000);
            site.at(100).byDeadline(4, 500, 200, 700);
        }

        assertThat(lab.state(2)).isEqualTo(LeaseState.REJECTED);
        assertThat(allowing.story(1)).containsExactly("run 0-468", "suspend 468-500", "resume 700-732", "run 732-1264");
    }

    @ParameterizedTest
    @CsvSource({"1700, lost 0-500;run 700-1700", "1699, run 0-1000"})
    void aLeaseThatCannotBeSuspendedStartsOverIfItStillCanBeInTime(long deadline, String story) {
        lab.preemption = Preemption.DEADLINE;
        lab.suspension = SchedulerSettings.Suspension.NONE;
        lab.byDeadline(4, 0, 1000, deadline);
        lab.at(100).reserve(4, 500, 200);

        assertThat(lab.story(1)).containsExactly(story.split(";"));
    }

    @Test
    void aDeadlineLeasePreemptsBestEffortOnlyWhenItMustAndAsLateAsItCan() {
        lab.preemption = Preemption.DEADLINE;
        lab.bestEffort(4, 5000);
        lab.byDeadline(4, 0, 100, 9000);
        lab.byDeadline(4, 0, 1000, 3000);

        assertThat(lab.story(1)).startsWith("run 0-1968", "suspend 1968-2000");
        assertThat(lab.story(3)).containsExactly("run 2000-3000");
    }

    @Test
    void anEarlyEndMovesPlannedLeasesUp() {
        lab.byDeadline(4, 0, 1000, 1000);
        lab.byDeadline(4, 0, 1000, 5000);
        lab.byDeadline(4, 1500, 1000, 5000);

        lab.at(300).endEarly(1);

        assertThat(lab.starts()).containsExactly(0L, 300L, 1500L);
    }

    @Test
    void aRefusalChangesNothingAndItsAdviceIsAccepted() {
        int refusals = 0;
        for (int seed = 0; seed < 150; seed++) {
            RandomLab random = new RandomLab(seed);
            for (int i = 0; i < 30; i++) {
                random.step();
            }
            Lab site = random.lab;
            long now = site.scheduler().now();
            List<Lease> before = site.scheduler().unfinished();
            Outcome outcome = site.byDeadline(2, now, 900, now + 1000).outcome();
            if (outcome != null && outcome.alternative() != NEVER) {
                refusals++;
                assertThat(site.scheduler().unfinished()).isEqualTo(before);
                assertThat(site.byDeadline(2, now, 900, outcome.alternative() - 1)
                                .state())
                        .isEqualTo(LeaseState.REJECTED);
                assertThat(site.byDeadline(2, now, 900, outcome.alternative()).outcome())
                        .isNull();
            }
        }

        assertThat(refusals).isGreaterThan(20);
    }
}
