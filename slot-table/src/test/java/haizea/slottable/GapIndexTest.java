package haizea.slottable;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GapIndexTest {
    private final Random random = new Random(1);
    private final GapIndex index = new GapIndex();
    private final List<Gap> plain = new ArrayList<>();

    @Test
    void findsWhatAScanWouldAsItGrowsAndEmpties() {
        for (int step = 0; step < 12_000; step++) {
            boolean grows = step / 2000 % 2 == 0;
            if (plain.isEmpty() || random.nextInt(10) < (grows ? 8 : 1)) {
                add(step);
            } else {
                index.remove(plain.remove(random.nextInt(plain.size())));
            }
            if (step % 20 == 0) {
                plain.sort((a, b) -> a.precedes(b) ? -1 : b.precedes(a) ? 1 : 0);
                compareSearches(random.nextInt(100), 1 + random.nextInt(60));
            }
        }
    }

    private void add(int host) {
        long start = random.nextInt(100);
        Gap gap = new Gap(
                random.nextInt(4) == 0 ? Long.MIN_VALUE : start,
                random.nextInt(50) == 0 ? NEVER : start + 1 + random.nextInt(60),
                random.nextInt(2),
                new HostRange(host, host + 1, new Timeline(Resources.of(1))));
        index.add(gap);
        plain.add(gap);
    }

    private void compareSearches(long start, long seconds) {
        List<HostRange> around = new ArrayList<>();
        index.visitAround(start, start + seconds, around::add);
        Collections.reverse(around);
        assertThat(around)
                .isEqualTo(plain.stream()
                        .filter(gap -> gap.start <= start && gap.end >= start + seconds)
                        .map(gap -> gap.range)
                        .toList());

        List<Gap> lasting = new ArrayList<>();
        GapIndex.Cursor cursor = index.lasting(seconds);
        for (long time = start; time != NEVER; time = cursor.nextStart(time)) {
            for (Gap gap = cursor.takeAt(time); gap != null; gap = cursor.takeAt(time)) {
                lasting.add(gap);
            }
        }
        assertThat(lasting)
                .isEqualTo(plain.stream()
                        .filter(gap -> gap.end >= Math.max(gap.start, start) + seconds)
                        .toList());
    }
}
