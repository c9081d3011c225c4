package haizea.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.formats.records.Counter;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordType;
import haizea.server.store.disk.DiskStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every store must do. */
@ParameterizedClass
@EnumSource(LeaseStoreTest.Kind.class)
class LeaseStoreTest {
    private static final RecordType<Integer, Counter> COUNTERS = RecordType.byId("counter", Counter.class);

    enum Kind {
        MEMORY,
        DISK
    }

    private final LeaseStore store;

    LeaseStoreTest(Kind kind, @TempDir Path folder) throws IOException {
        store = kind == Kind.MEMORY ? new MemoryStore() : DiskStore.open(folder, Samples.SITE, 8000, problem -> {});
    }

    @AfterEach
    void close() throws IOException {
        store.close();
    }

    private static void append(StoreWriter writer, int id) throws IOException {
        writer.append(
                List.of(Samples.queued(id, "ann")),
                new RecordChanges().put(COUNTERS.key(id), new Counter(id)),
                id,
                false);
    }

    @Test
    void aDeposedWriterCanStoreNothing() throws IOException {
        StoreWriter first = new StoreWriter(store);
        append(first, 1);
        StoreWriter second = new StoreWriter(store);

        assertThatThrownBy(() -> append(first, 2)).isInstanceOf(DeposedException.class);
        append(second, 3);
        assertThatThrownBy(() -> append(first, 4)).isInstanceOf(DeposedException.class);

        assertThat(store.snapshot().live()).containsOnlyKeys(1, 3);
        assertThat(store.snapshot().records().all(COUNTERS)).containsOnlyKeys(1, 3);
        assertThat(List.of(store.snapshot().epoch(), store.snapshot().sequence()))
                .containsExactly(2L, 2L);
    }

    @Test
    void aBatchOutOfSequenceIsRefused() throws IOException {
        long epoch = store.beginEpoch();
        store.append(new Batch(epoch, 1, 0, List.of(), List.of()), false);

        for (Batch wrong : List.of(
                new Batch(epoch, 1, 0, List.of(), List.of()),
                new Batch(epoch, 3, 0, List.of(), List.of()),
                new Batch(epoch + 1, 2, 0, List.of(), List.of()))) {
            assertThatThrownBy(() -> store.append(wrong, false)).hasMessageContaining("cannot follow batch 1");
        }
    }

    @Test
    void aReaderThatFollowsTheBatchesEndsWithTheSameSnapshot() throws Exception {
        append(new StoreWriter(store), 1);
        Snapshot start = store.snapshot();
        FutureTask<Snapshot> reader = new FutureTask<>(() -> {
            Snapshot copy = start;
            while (copy.sequence() < 300) {
                for (Batch batch :
                        store.batchesAfter(copy.sequence(), Duration.ofDays(1)).orElseThrow()) {
                    assertThat(batch.sequence()).isEqualTo(copy.sequence() + 1);
                    copy = copy.with(batch);
                }
            }
            return copy;
        });
        new Thread(reader).start();
        for (int id = 2; id <= 300; id++) {
            append(new StoreWriter(store), id);
        }

        assertThat(reader.get().live()).hasSize(300).isEqualTo(store.snapshot().live());
        assertThat(reader.get().records().toList())
                .isEqualTo(store.snapshot().records().toList());
        assertThat(reader.get().epoch()).isEqualTo(300);
        assertThat(store.batchesAfter(300, Duration.ZERO)).contains(List.of());
    }

    @Test
    void aReaderThatIsTooFarBehindIsToldSo() throws Exception {
        StoreWriter writer = new StoreWriter(store);
        writer.append(
                IntStream.rangeClosed(1, 11_000)
                        .mapToObj(id -> Samples.queued(id, ""))
                        .toList(),
                new RecordChanges(),
                0,
                false);
        append(writer, 1);

        assertThat(store.batchesAfter(0, Duration.ZERO)).isEmpty();
        assertThat(store.batchesAfter(1, Duration.ZERO).orElseThrow())
                .extracting(Batch::sequence)
                .containsExactly(2L);
    }

    @Test
    void recordsWithNumbersAsKeysComeInTheirOrder() throws IOException {
        StoreWriter writer = new StoreWriter(store);
        for (int id : List.of(1000, 9, 10, 200)) {
            append(writer, id);
        }

        assertThat(store.snapshot().records().firstKeys(COUNTERS, 3)).containsExactly(9, 10, 200);
        assertThat(store.snapshot().records().after(COUNTERS, 10, 5))
                .containsExactly(new Counter(200), new Counter(1000));
    }

    @Test
    void queriesFindWhatAScanWould() throws IOException {
        Random random = new Random(1);
        List<Lease> leases = Samples.fill(store, 1500, random);
        int found = 0;

        for (int round = 0; round < 300; round++) {
            String user = random.nextBoolean() ? null : Samples.USERS.get(random.nextInt(4));
            Set<LeaseState> states = Stream.of(LeaseState.values())
                    .filter(any -> random.nextInt(3) > 0)
                    .collect(Collectors.toSet());
            boolean byTime = random.nextBoolean();
            long from = random.nextInt(1500);
            long until = from + random.nextInt(400);
            boolean newest = random.nextBoolean();
            int after = random.nextInt(1600);
            int limit = 1 + random.nextInt(60);
            List<Lease> expected = leases.stream()
                    .filter(lease ->
                            (user == null || user.equals(lease.request().user())) && states.contains(lease.state()))
                    .filter(lease -> !byTime
                            || lease.history().entries().stream()
                                    .anyMatch(end -> from <= end.time() && end.time() <= until))
                    .filter(lease -> newest ? lease.id() < after : lease.id() > after)
                    .sorted(Comparator.comparingInt(lease -> newest ? -lease.id() : lease.id()))
                    .limit(limit)
                    .toList();
            LeaseQuery query = LeaseQuery.ALL
                    .ofUser(user)
                    .inStates(states)
                    .newestFirst(newest)
                    .after(after)
                    .limitedTo(limit);

            assertThat(store.select(byTime ? query.finishedBetween(from, until) : query))
                    .isEqualTo(expected);
            found += expected.size();
        }
        assertThat(found).isGreaterThan(3000);
    }
}
