package haizea.core.policy;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.testing.Lab;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FairShareTest {
    private final Lab lab = new Lab();

    @BeforeEach
    void shareFairly() {
        lab.order = site -> new FairShare(site, 86_400);
    }

    private Lease whole(String user, long seconds) {
        return lab.submit(user, Timing.bestEffort(lab.scheduler().now(), seconds), 4);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, Integer.MAX_VALUE})
    void aLightUserPassesAHeavyOnesBacklogUnderEveryBackfilling(int reservations) {
        lab.reservations = reservations;
        IntStream.range(0, 4).forEach(n -> whole(n % 2 == 0 ? "heavy" : "HEAVY", 100));
        whole("light", 100);

        assertThat(lab.starts()).containsExactly(0L, 200L, 300L, 400L, 100L);
    }

    @Test
    void anEarlyEndMovesReservationsUpInTheFairOrder() {
        lab.reservations = Integer.MAX_VALUE;
        whole("heavy", 1000);
        whole("heavy", 100);
        whole("light", 100);

        lab.at(10).endEarly(1);

        assertThat(lab.starts()).containsExactly(0L, 110L, 10L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CPU", "Memory", "GPU"})
    void theLargestShareOfAnyResourceCounts(String resource) {
        Capacity little = Capacity.of(1, 1);
        lab.hosts = Nodes.of(4, Capacity.of(100, 100).with("GPU", 100));
        lab.submit(Lab.request("heavy", Timing.immediate(0, 1000), Nodes.of(3, little.with(resource, 90))));
        lab.submit(Lab.request(
                "light",
                Timing.immediate(0, 1000),
                Nodes.of(2, Capacity.of(50, 50).with("GPU", 50))));
        lab.finish();

        assertThat(Stream.of("heavy", "light")
                        .map(user -> lab.submit(Lab.request(user, Timing.bestEffort(1000, 1), Nodes.of(1, little)))
                                .queueTime()))
                .containsExactly(1000 + 675L, 1000 + 250L);
    }

    @Test
    void aWeightDividesUse() {
        lab.limits = user -> new Limits.Allowance(NEVER, NEVER, true, user.equals("ann") ? 4 : 1, List.of());
        whole("ann", 1000);
        whole("bob", 400);

        assertThat(List.of(whole("ann", 1), whole("bob", 1)))
                .extracting(Lease::queueTime)
                .containsExactly(250L, 400L);
    }

    @Test
    void useIsHalvedInEachHalfLife() {
        whole("ann", 1000);

        lab.at(1000 + 2 * 86_400);

        assertThat(whole("ann", 1).queueTime() - lab.scheduler().now()).isEqualTo(250);
    }

    @Test
    void aLeaseThatGrowsIsRankedAnewAndOneThatShrinksKeepsItsPlace() {
        whole("cy", 100);
        IntStream.range(0, 3).forEach(n -> whole("ann", 1));
        lab.change(2, Lab.lasting(1000));
        lab.change(3, Lab.lasting(1000));
        long place = lab.leases.get(3).queueTime();
        lab.change(3, Lab.lasting(500));
        whole("bob", 100);

        assertThat(lab.leases.get(3).queueTime()).isEqualTo(place).isEqualTo(1001);
        assertThat(lab.starts()).containsExactly(0L, 200L, 1201L, 1200L, 100L);
    }

    @Test
    void aRestartKeepsTheOrderAndPlacesLeasesThatHaveNoPlaceYet() {
        lab.reservations = 0;
        lab.order = site -> QueueOrder.FCFS;
        Stream.of("cy", "cy", "ann", "bob").forEach(user -> whole(user, 100));
        shareFairly();
        lab.restart(lab.leases, 0, 0);
        lab.submit("ann", Timing.reservation(0, 10_000, 50_000), 4);

        assertThat(lab.scheduler().queue()).extracting(Lease::id).containsExactly(3, 4, 2);
        lab.restart(lab.leases, 0, 0);
        assertThat(lab.scheduler().queue()).extracting(Lease::id).containsExactly(3, 4, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Integer.MAX_VALUE})
    void aSharedImageTransferDoesNotLetABacklogKeepItsPlaces(int reservations) {
        lab.reservations = reservations;
        lab.images = new ImageSettings(true, true, true, OptionalLong.empty(), 0);
        for (String user : List.of("heavy", "heavy", "heavy", "heavy", "light")) {
            lab.at(user.equals("light") ? 10 : 0)
                    .submit(Lab.request(user, Timing.bestEffort(lab.scheduler().now(), 1000), Nodes.of(4, Lab.VM))
                            .with(new DiskImage("a", 1250), Map.of()));
        }
        assertThat(lab.starts()).containsExactly(100L, 2100L, 3100L, 4100L, 1100L);
    }
}
