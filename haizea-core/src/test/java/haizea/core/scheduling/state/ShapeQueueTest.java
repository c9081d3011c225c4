package haizea.core.scheduling.state;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.testing.Lab;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ShapeQueueTest {
    @Test
    void findsWhatAScanWould() {
        Random random = new Random(1);
        ShapeQueue shapeQueue = new ShapeQueue(null, 0);
        NavigableMap<Long, Lease> plain = new TreeMap<>();
        for (int i = 0; i < 5000; i++) {
            long arrival = random.nextInt(200);
            if (plain.containsKey(arrival)) {
                shapeQueue.remove(plain.remove(arrival).arrival());
            } else {
                Timing timing = Timing.bestEffort(0, 1 + random.nextInt(100));
                plain.put(arrival, Lease.submitted(LeaseRequest.of(i, timing, Nodes.of(1, Lab.VM), true), arrival));
                shapeQueue.add(plain.get(arrival), arrival, timing.duration());
            }
            long after = random.nextInt(200);
            long gap = random.nextInt(20);

            assertThat(shapeQueue.firstAfter(after, gap))
                    .isSameAs(plain.tailMap(after, false).values().stream()
                            .filter(lease -> lease.remainingSeconds() <= gap)
                            .findFirst()
                            .orElse(null));
        }
    }
}
