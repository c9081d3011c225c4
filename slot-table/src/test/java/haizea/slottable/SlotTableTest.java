package haizea.slottable;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class SlotTableTest {
    private static final Resources HOST = Resources.of(100, 1024);

    private final SlotTable table = new SlotTable(List.of(new Group(93_312, HOST)), 0);

    private static Placement hosts(int first, int count) {
        return new Placement(List.of(new Run(first, count, 1, HOST)));
    }

    @Test
    void hostsWithTheSameFutureAreOneVacancy() {
        table.reserve(hosts(1000, 50_000), new Interval(10, 20));

        assertThat(table.hosts().vacancies(HOST, new Interval(0, 10)))
                .containsExactly(
                        new Vacancy(0, 1000, 1, 0, 0, NEVER),
                        new Vacancy(1000, 50_000, 1, 0, 0, 10),
                        new Vacancy(51_000, 42_312, 1, 0, 0, NEVER));

        table.advanceTo(20);

        assertThat(table.hosts().vacancies(HOST, new Interval(20, 30)))
                .containsExactly(new Vacancy(0, 93_312, 1, 0, 20, NEVER));
    }

    @Test
    void oneReservationMayStartWhenAnotherEnds() {
        table.reserve(hosts(0, 1), new Interval(0, 10));

        assertThat(table.hosts().earliestFit(hosts(0, 1), 0, NEVER, 5)).isEqualTo(10);
        assertThatThrownBy(() -> table.reserve(hosts(0, 2), new Interval(9, 12)))
                .isInstanceOf(OverbookingException.class);
    }

    @Test
    void refusesHostsThatDoNotExistAndReleasesOfNothing() {
        assertThatThrownBy(() -> table.reserve(hosts(93_311, 2), new Interval(0, 1)))
                .isInstanceOf(OverbookingException.class);
        assertThatThrownBy(() -> table.release(hosts(0, 1), new Interval(0, 1)))
                .hasMessageContaining("is not reserved");
    }

    @Test
    void vmNumbersSurviveARoundTripThroughHosts() {
        Resources small = Resources.of(10, 10);
        int[] hostOfVm = {4, 4, 5, 5, 1, 4};

        Placement placement = Placement.of(List.of(new Group(5, small), new Group(1, HOST)), hostOfVm);

        assertThat(placement.runs())
                .containsExactly(new Run(4, 2, 2, small), new Run(1, 1, 1, small), new Run(4, 1, 1, HOST));
        assertThat(placement.hostOfEachVm()).isEqualTo(hostOfVm);
    }
}
