package haizea.server.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import haizea.config.options.Configuration;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.formats.records.RecordChanges;
import haizea.server.store.MemoryStore;
import haizea.server.store.StoreWriter;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

class UsageTest {
    private static final long HALF_LIFE = 5000;
    private static final Site SITE = new Site(Nodes.of(4, Capacity.of(100, 1024).with("GPU", 1)));

    private final MemoryStore store = new MemoryStore();
    private final StoreWriter writer = new StoreWriter(store);
    private final Usage usage = new Usage(store, ZoneOffset.UTC, HALF_LIFE);

    private Scheduler start(long now) {
        SchedulerSettings settings = SchedulingOptions.settings(
                Configuration.of("[scheduling]\nqueue-order: fair-share\nfair-share-half-life: " + HALF_LIFE), SITE);
        usage.recall(settings.policies().order());
        return new Scheduler(SITE, settings, now, (before, after, time) -> {
            RecordChanges records = new RecordChanges();
            usage.count(before, after, time, records);
            keep(records);
        });
    }

    private void keep(RecordChanges records) {
        Uncheck.run(() -> writer.append(List.of(), records, 0, true));
    }

    private static LeaseRequest request(int id, String user, Timing timing) {
        return LeaseRequest.of(id, timing, Nodes.of(2, Capacity.of(10, 256).with("GPU", 1)), false)
                .ownedBy(user);
    }

    private static long delayOfAnn(Scheduler scheduler) {
        LeaseRequest next = request(99, "ann", Timing.bestEffort(scheduler.now(), 1));
        return scheduler.forecast().preview(List.of(next)).get(0).lease().queueTime() - scheduler.now();
    }

    @Test
    void eachResourceIsCountedByDayAndARestartKeepsThePastUse() {
        Scheduler scheduler = start(0);
        scheduler.submit(request(1, "Ann", Timing.reservation(0, 86_000, 1000)));
        scheduler.advanceTo(87_000 + HALF_LIFE);

        assertThat(usage.all(scheduler.now()))
                .extracting(Usage.Day::vmSeconds, Usage.Day::resourceSeconds)
                .containsExactly(
                        tuple(800L, Map.of("CPU", 8000.0, "Memory", 204_800.0, "GPU", 800.0)),
                        tuple(1200L, Map.of("CPU", 12_000.0, "Memory", 307_200.0, "GPU", 1200.0)));
        assertThat(delayOfAnn(start(scheduler.now())))
                .isEqualTo(delayOfAnn(scheduler))
                .isEqualTo(250);
    }

    @Test
    void aRunThatEndsWhileTheServerIsDownCountsOnce() {
        Scheduler first = start(0);
        first.submit(request(1, "ann", Timing.immediate(0, 1000)));
        first.settle();

        Scheduler second = start(1000 + HALF_LIFE);
        second.restore(first.unfinished(), 0);

        assertThat(delayOfAnn(start(second.now())))
                .isEqualTo(delayOfAnn(second))
                .isEqualTo(250);
    }

    @Test
    void daysWithoutResourcesStillCountAfterTheNextRun() {
        keep(new RecordChanges()
                .put(Usage.DAYS.key("1970-01-01/ann"), new Usage.StoredDay("1970-01-01", "ann", 8000, Map.of())));
        Scheduler scheduler = start(HALF_LIFE - 20);
        scheduler.submit(request(1, "ann", Timing.immediate(HALF_LIFE - 20, 20)));
        scheduler.advanceTo(HALF_LIFE);
        scheduler.settle();

        assertThat(delayOfAnn(start(HALF_LIFE)))
                .isEqualTo(delayOfAnn(scheduler))
                .isEqualTo(1001);
    }
}
