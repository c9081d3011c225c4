package haizea.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.LeaseState;
import haizea.core.testing.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CancellationTest {
    private final Lab lab = new Lab();

    @ParameterizedTest
    @CsvSource({
        "100, ACTIVE",
        "480, SUSPENDING",
        "600, SUSPENDED_SCHEDULED",
        "950, MIGRATING",
        "1040, RESUMING",
        "2570, ACTIVE"
    })
    void aLeaseCanBeCancelledAtAnyPointOfItsLife(long time, LeaseState stateThen) {
        lab.shutdownSeconds = 20;
        lab.reserve(3, 0, 1000);
        lab.bestEffort(1, 2000);
        lab.reserve(1, 500, 5000);
        assertThat(lab.at(time).state(2)).isEqualTo(stateThen);

        lab.cancel(2);

        assertThat(lab.state(2)).isEqualTo(LeaseState.CANCELLED);
        assertThat(lab.at(time + 20).scheduler().find(2)).isEmpty();
        assertThat(lab.finish().steps).filteredOn(step -> step.lease() == 2).allMatch(step -> step.end() <= time + 20);
    }

    @Test
    void theRoomOfACancelledLeaseGoesToTheNext() {
        lab.shutdownSeconds = 20;
        lab.bestEffort(4, 1000);
        lab.bestEffort(4, 1000);
        lab.bestEffort(4, 1000);
        lab.bestEffort(4, 1000);
        assertThat(List.of(lab.state(2), lab.state(3))).containsExactly(LeaseState.READY, LeaseState.QUEUED);

        lab.at(100).cancel(3);
        lab.cancel(2);
        lab.cancel(1);

        assertThat(lab.story(1)).containsExactly("run 0-100", "shutdown 100-120");
        assertThat(lab.story(4)).startsWith("run 120-1120");
        assertThat(lab.scheduler().cancel(1)).isFalse();
    }
}
