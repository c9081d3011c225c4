package haizea.core.scheduling.besteffort;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.testing.Lab;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillingTest {
    private final Lab lab = new Lab();

    @BeforeEach
    void withoutSuspension() {
        lab.suspension = SchedulerSettings.Suspension.NONE;
    }

    @ParameterizedTest
    @CsvSource({
        "0, 1000, 2000, 3000, 3000",
        "1, 1000, 5000, 0, 1000",
        "2, 1000, 2000, 3000, 0",
        "99, 1000, 2000, 3000, 0"
    })
    void theNumberOfReservationsDecidesWhoMayBeOvertaken(int reservations, long two, long three, long four, long five) {
        lab.reservations = reservations;
        lab.bestEffort(3, 1000);
        lab.bestEffort(2, 1000);
        lab.bestEffort(4, 1000);
        lab.bestEffort(1, 5000);
        lab.bestEffort(1, 500);

        assertThat(lab.starts()).containsExactly(0L, two, three, four, five);
    }

    @Test
    void hostsStayBusyWhenThereAreTooManyReservationsToMoveThemAll() {
        lab.reservations = Integer.MAX_VALUE;
        int hosts = 100;
        int rounds = 150;
        lab.hosts = Nodes.of(hosts, Lab.VM);
        List<Long> promised = new ArrayList<>();
        for (int i = 0; i < hosts * rounds; i++) {
            promised.add(lab.bestEffort(1, 10_000).slot().start());
        }

        // The youngest ends each time, so the lease that is next on its host is ever further down the queue.
        for (int round = 1; round < rounds; round++) {
            List<Lease> running = lab.at(99L * round).scheduler().unfinished().stream()
                    .filter(lease -> lease.stage() == Stage.RUNNING)
                    .toList();
            assertThat(running).hasSize(hosts);
            lab.endEarly(running.get(hosts - 1).id());
        }

        assertThat(lab.starts())
                .zipSatisfy(promised, (start, latest) -> assertThat(start).isLessThanOrEqualTo(latest));
    }

    @Test
    void aSuspendedLeaseFarBackResumesAsSoonAsItsOwnHostIsFreed() {
        lab.suspension = SchedulerSettings.Suspension.SERIAL_ONLY;
        lab.migration = SchedulerSettings.Migration.NO;
        lab.submit(Timing.immediate(0, 100_000), Nodes.of(3, Lab.VM), false);
        lab.bestEffort(4, 1000);
        lab.bestEffort(4, 1000);
        int suspended = lab.bestEffort(1, 5000).id();
        int reservation = lab.reserve(1, 100, 3000).id();

        lab.at(500).cancel(reservation);

        assertThat(lab.story(suspended)).contains("resume 500-532");
    }

    @Test
    void greedyTakesEmptyHostsFirstOnALargeSharedSite() {
        lab.hosts = Nodes.of(300, Capacity.of(400, 4096));
        Set<Integer> hosts = new HashSet<>();
        for (int i = 0; i < 300; i++) {
            hosts.add(lab.bestEffort(1, 1000 + i).slot().placement().hostOfEachVm()[0]);
        }

        assertThat(hosts).hasSize(300);
    }

    @Test
    void anEarlyEndPullsReservationsForward() {
        lab.reservations = Integer.MAX_VALUE;
        lab.bestEffort(4, 1000);
        lab.bestEffort(4, 1000);
        lab.bestEffort(4, 1000);

        lab.at(300).endEarly(1);

        assertThat(lab.leases.get(3).slot().start()).isEqualTo(1300);
        assertThat(lab.starts()).containsExactly(0L, 300L, 1300L);
    }

    @Test
    void aShortLeaseTakesTheHostThatIsReservedSoon() {
        lab.bestEffort(2, 1000);
        lab.bestEffort(3, 1000);
        lab.bestEffort(1, 900);
        lab.bestEffort(1, 9000);

        assertThat(lab.starts()).containsExactly(0L, 1000L, 0L, 0L);
    }

    @Test
    void shutdownHoldsTheHostsButIsNotPartOfTheLease() {
        lab.shutdownSeconds = 30;
        lab.commandSeconds = 2;
        lab.bestEffort(4, 100);
        lab.bestEffort(1, 100);

        assertThat(lab.story(1)).containsExactly("run 0-100", "shutdown 100-138");
        assertThat(lab.story(2)).containsExactly("run 138-238", "shutdown 238-270");
    }

    @Test
    void aLeaseStartsInAGapOnlyIfItIsWorthTheOverheads() {
        lab.suspension = SchedulerSettings.Suspension.ALL;
        lab.reserve(4, 63, 100);
        lab.reserve(4, 227, 100);
        lab.bestEffort(1, 1000);

        assertThat(lab.story(3)).containsExactly("run 163-195", "suspend 195-227", "resume 327-359", "run 359-1327");
    }

    @Test
    void aForcedThresholdReplacesTheComputedOne() {
        lab.suspension = SchedulerSettings.Suspension.ALL;
        lab.forcedThreshold = OptionalLong.of(600);
        lab.reserve(4, 599, 100);
        lab.bestEffort(1, 1000);

        assertThat(lab.story(2)).containsExactly("run 699-1699");
    }
}
