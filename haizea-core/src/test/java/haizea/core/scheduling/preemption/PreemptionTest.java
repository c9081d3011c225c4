package haizea.core.scheduling.preemption;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.accounting.Phase;
import haizea.core.accounting.Step;
import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Timing;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreemptionTest {
    private final Lab lab = new Lab();

    @Test
    void aSuspensionEndsWhenTheReservationStarts() {
        lab.bestEffort(1, 3600);
        lab.at(900).reserve(4, 1800, 1800);

        assertThat(lab.story(1))
                .containsExactly("run 0-1768", "suspend 1768-1800", "resume 3600-3632", "run 3632-5464");
    }

    @Test
    void vmsOnOneHostTakeTurnsAtItsDisk() {
        lab.hosts = Nodes.of(2, Capacity.of(200, 2048));
        lab.bestEffort(4, 1000);
        lab.reserve(4, 500, 100);

        assertThat(lab.story(1)).startsWith("run 0-436", "suspend 436-468", "suspend 468-500");
    }

    @Test
    void withOneDiskAllVmsTakeTurns() {
        lab.oneDisk = true;
        lab.bestEffort(3, 1000);
        lab.reserve(4, 500, 100);

        assertThat(lab.story(1)).startsWith("run 0-404", "suspend 404-436", "suspend 436-468", "suspend 468-500");
    }

    @Test
    void commandsGoOutOneAfterAnother() {
        lab.commandSeconds = 2;
        lab.bestEffort(2, 1000);
        lab.reserve(4, 500, 100);

        assertThat(lab.story(1)).startsWith("run 0-464", "suspend 464-498", "suspend 466-500");
    }

    @Test
    void aLeaseThatCannotBeSuspendedRunsUntilItsHostsAreNeeded() {
        lab.suspension = SchedulerSettings.Suspension.SERIAL_ONLY;
        lab.bestEffort(2, 1000);
        lab.reserve(4, 500, 100);

        assertThat(lab.story(1)).containsExactly("lost 0-500", "run 600-1600");
    }

    @Test
    void aLeaseGoesOnIfTheReservationIsCancelled() {
        lab.suspension = SchedulerSettings.Suspension.NONE;
        lab.bestEffort(2, 1000);
        lab.reserve(4, 500, 100);
        lab.at(400).cancel(2);

        assertThat(lab.story(1)).containsExactly("run 0-1000");
    }

    @Test
    void tooShortANoticeToSuspendLosesTheWork() {
        lab.bestEffort(4, 1000);
        lab.at(100).reserve(1, 110, 100);

        assertThat(lab.story(1)).containsExactly("lost 0-110", "run 210-1210");
    }

    @Test
    void theYoungestGivesWayAndNobodyWhoNeedNot() {
        lab.bestEffort(1, 1000);
        lab.bestEffort(2, 1000);
        lab.bestEffort(1, 1000);
        lab.reserve(2, 500, 100);

        assertThat(lab.story(1)).containsExactly("run 0-1000");
        assertThat(lab.story(2)).contains("suspend 468-500");
        assertThat(lab.story(3)).containsExactly("run 0-1000");
    }

    @Test
    void aRejectedReservationPreemptsNobody() {
        lab.bestEffort(3, 1000);
        lab.submit(Timing.bestEffort(0, 1000), Nodes.of(1, Lab.VM), false);

        Outcome outcome = lab.reserve(4, 500, 100).outcome();

        assertThat(outcome.reason())
                .isEqualTo("there is room for 3 of 4 VMs then (CPU is short on 1, Memory is short on 1 of 4 hosts)");
        assertThat(outcome.alternative()).isEqualTo(1000);
        assertThat(lab.story(1)).containsExactly("run 0-1000");
    }

    @ParameterizedTest
    @CsvSource({"YES, migrate 918-1000;resume 1000-1032", "YES_NOTRANSFER, resume 1000-1032", "NO, resume 5500-5532"})
    void aSuspendedLeaseMovesWhileItsNewHostIsStillBusy(SchedulerSettings.Migration migration, String expected) {
        lab.migration = migration;
        lab.reserve(3, 0, 1000);
        lab.bestEffort(1, 2000);
        lab.reserve(1, 500, 5000);

        assertThat(lab.story(2)).containsSequence(("suspend 468-500;" + expected).split(";"));
    }

    @Test
    void onlyTheVmsWhoseHostIsTakenMigrate() {
        lab.reserve(1, 0, 600);
        lab.bestEffort(3, 2000);
        lab.reserve(1, 500, 5000);

        assertThat(lab.finish().steps)
                .filteredOn(step -> step.phase() == Phase.MIGRATE)
                .containsExactly(new Step(2, Phase.MIGRATE, 0, 0, 1, 1, 518, 600));
    }

    @Test
    void aLeaseThatIsPreemptedWhileItResumesKeepsWhatWasSaved() {
        lab.bestEffort(4, 1000);
        lab.reserve(4, 500, 100);
        lab.at(610).reserve(4, 620, 100);

        assertThat(lab.story(1)).endsWith("resume 600-620", "suspend 620-620", "resume 720-752", "run 752-1284");
    }
}
