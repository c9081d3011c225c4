package haizea.slottable;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SlotTablePropertyTest {
    private record Reservation(Placement placement, Interval interval) {}

    private final List<Reservation> reservations = new ArrayList<>();
    private Random random;
    private int kinds;
    private SlotTable table;
    private NaiveTable naive;

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void answersAsANaiveTableDoes(int seed) {
        random = new Random(seed * 7919L);
        kinds = 1 + random.nextInt(3);
        // Some sites have enough gaps to fill several blocks of the index.
        List<Group> hosts = Stream.generate(() -> new Group(1 + random.nextInt(4), resources(2, 7)))
                .limit(seed % 10 == 0 ? 60 : 1 + random.nextInt(3))
                .toList();
        table = new SlotTable(hosts, 0);
        naive = new NaiveTable(hosts);
        for (int step = 0; step < 120; step++) {
            switch (random.nextInt(8)) {
                case 0 -> table.advanceTo(table.now() + random.nextInt(8));
                case 1 -> releaseTail();
                case 2 -> tryAndUndo();
                default -> reserve();
            }
            compareSearchesForAShape();
            compareSearchesForAPlacement();
        }
    }

    private void reserve() {
        Placement placement = placement();
        Interval interval = window();
        if (naive.fits(placement, interval)) {
            table.reserve(placement, interval);
            naive.change(placement, interval, 1);
            reservations.add(new Reservation(placement, interval));
        } else {
            assertThatThrownBy(() -> table.reserve(placement, interval)).isInstanceOf(OverbookingException.class);
        }
    }

    private void releaseTail() {
        if (!reservations.isEmpty()) {
            Reservation chosen = reservations.remove(random.nextInt(reservations.size()));
            long end = chosen.interval.end();
            Interval tail = new Interval(random.nextLong(chosen.interval.start(), end), end);
            table.release(chosen.placement, tail);
            naive.change(chosen.placement, tail, -1);
        }
    }

    private void tryAndUndo() {
        int mark = table.mark();
        reservations.forEach(reservation -> table.release(reservation.placement, reservation.interval));
        Placement placement = placement();
        Interval interval = window();
        if (table.hosts().freeUntil(placement, interval) == interval.end()) {
            table.reserve(placement, interval);
        }
        table.rollBackTo(mark);
    }

    private void compareSearchesForAShape() {
        Interval window = window();
        Group vms = new Group(1 + random.nextInt(8), shape());
        long[] room = new long[naive.hosts()];
        for (Vacancy vacancy : table.hosts().vacancies(vms.each(), window)) {
            Arrays.fill(room, vacancy.firstHost(), vacancy.firstHost() + vacancy.hosts(), vacancy.vmsPerHost());
        }
        assertThat(room)
                .isEqualTo(IntStream.range(0, room.length)
                        .mapToLong(host -> naive.room(host, vms.each(), window))
                        .toArray());
        List<Vacancy> snug = table.hosts().snugVacancies(vms, window);
        assertThat(snug).allMatch(vacancy -> room[vacancy.firstHost()] == vacancy.vmsPerHost());
        assertThat(Math.min(vms.count(), snug.stream().mapToLong(Vacancy::vms).sum()))
                .isEqualTo(Math.min(vms.count(), Arrays.stream(room).sum()));
        long freeUntil = NaiveTable.freeUntil(window, part -> naive.fits(vms, part));
        long least = 1 + random.nextInt(5);
        assertThat(table.hosts().freeUntil(vms, window, least))
                .isEqualTo(freeUntil - window.start() < least ? window.start() : freeUntil);
        assertThat(table.hosts().earliestFit(vms, window.start(), NEVER, window.seconds()))
                .isEqualTo(NaiveTable.earliest(window.start(), window.seconds(), part -> naive.fits(vms, part)));
        Resources total = Group.total(List.of(vms));
        assertThat(table.site().earliest(total, window.start(), NEVER, window.seconds()))
                .isEqualTo(NaiveTable.earliest(window.start(), window.seconds(), part -> naive.siteHas(total, part)));
    }

    private void compareSearchesForAPlacement() {
        Interval window = window();
        Placement placement = placement();
        assertThat(table.hosts().freeUntil(placement, window))
                .isEqualTo(NaiveTable.freeUntil(window, part -> naive.fits(placement, part)));
        long earliest = NaiveTable.earliest(window.start(), window.seconds(), part -> naive.fits(placement, part));
        assertThat(table.hosts().earliestFit(placement, window.start(), NEVER, window.seconds()))
                .isEqualTo(earliest);
        Obstacle obstacle = table.hosts().obstacle(placement, window);
        assertThat(obstacle == null).isEqualTo(earliest == window.start());
        assertThat(obstacle == null ? earliest : obstacle.until()).isLessThanOrEqualTo(earliest);
    }

    private Interval window() {
        long start = table.now() + Math.max(0, random.nextInt(50) - 10);
        return new Interval(start, start + 1 + random.nextInt(20));
    }

    private Placement placement() {
        return new Placement(Stream.generate(() -> {
                    int first = random.nextInt(naive.hosts());
                    int hosts = 1 + random.nextInt(Math.min(12, naive.hosts() - first));
                    return new Run(first, hosts, 1 + random.nextInt(2), shape());
                })
                .limit(1 + random.nextInt(2))
                .toList());
    }

    private Resources shape() {
        Resources shape = resources(0, 3);
        return shape.equals(Resources.none(kinds)) ? shape() : shape;
    }

    private Resources resources(int least, int bound) {
        return Resources.of(random.longs(kinds, least, bound).toArray());
    }
}
