package haizea.server.events;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.formats.records.RecordChanges;
import haizea.server.store.MemoryStore;
import haizea.server.store.Samples;
import haizea.server.store.StoreWriter;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventLogTest {
    private final MemoryStore store = new MemoryStore();
    private final StoreWriter writer = new StoreWriter(store);
    private final EventLog log = new EventLog(store, ZoneOffset.UTC, true);

    private void tell(int count) throws IOException {
        List<Event> events = new ArrayList<>();
        RecordChanges records = new RecordChanges();
        for (int i = 0; i < count; i++) {
            log.add(events, Event.Type.ACCEPTED, Samples.queued(1, "ann"), "Accepted", 0);
        }
        log.store(events, records);
        writer.append(List.of(), records, 0, false);
    }

    @ParameterizedTest
    @CsvSource({"9999, 1", "9999, 5", "3, 10020"})
    void theLatestTenThousandAreKept(int first, int second) throws IOException {
        tell(first);
        tell(second);

        int last = first + second;
        assertThat(log.lastId()).isEqualTo(last);
        assertThat(log.after(0, last).stream().map(Event::id).toList())
                .isEqualTo(LongStream.rangeClosed(last - 9999, last).boxed().toList());
        assertThat(log.backlog()).isEqualTo(10_000);
    }

    @Test
    void oldEventsLeaveTheStoreAndAPageMayBeginInsideABatch() throws IOException {
        for (int batch = 0; batch < 150; batch++) {
            tell(100);
        }

        assertThat(store.snapshot().records().count(EventLog.GROUPS)).isEqualTo(100);
        assertThat(log.after(14_898, 4)).extracting(Event::id).containsExactly(14_899L, 14_900L, 14_901L, 14_902L);
    }
}
