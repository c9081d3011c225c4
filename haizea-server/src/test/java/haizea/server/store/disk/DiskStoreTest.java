package haizea.server.store.disk;

import static haizea.slottable.Interval.NEVER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.Capacity;
import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Price;
import haizea.core.lease.Progress;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordType;
import haizea.server.store.LeaseQuery;
import haizea.server.store.Samples;
import haizea.server.store.StoreException;
import haizea.server.store.StoreWriter;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskStoreTest {
    private static final Site SITE = new Site(Nodes.of(100_000, Capacity.of(400, 4096)));

    record Text(String text) {}

    @TempDir
    Path parent;

    private Path folder() {
        return parent.resolve("leases.d");
    }

    private static DiskStore open(Path folder) throws IOException {
        return DiskStore.open(folder, SITE, 2000, problem -> {});
    }

    /** A lease with every field in use. Each third is finished. */
    private static Lease lease(int id, int vms) {
        Nodes nodes = new Nodes(List.of(
                new NodeSet(vms, Capacity.of(100, 512)),
                new NodeSet(1, Capacity.of(200, 1).with("Disk", 5))));
        Placement placement = Placement.of(
                SITE.groups(nodes),
                IntStream.rangeClosed(0, vms).map(vm -> vm * 7 % 100_000).toArray());
        LeaseRequest request = new LeaseRequest(
                id,
                Timing.byDeadline(10, 20, 300, 4000),
                nodes,
                true,
                "añn",
                new DiskImage("a.img", 600),
                Map.of("k", "<v>"));
        Lease lease = new Lease(
                request,
                id + 5,
                Interval.NEVER,
                Stage.PLANNED,
                List.of(new Slot(placement, 90, 100, 110, 200, 210, Slot.Ending.SUSPEND)),
                new Progress(30, 20, 50, placement),
                new Delivery(placement, BitSet.valueOf(new long[] {5}), 1, 9, Delivery.Status.ARRIVED),
                null,
                Price.ofTotal(request, new BigDecimal("1.25"), new BigDecimal("0.1")),
                null,
                History.NONE.plus(10, "Ready"));
        return id % 3 == 0
                ? lease.finished(new Outcome(LeaseState.REJECTED, ReasonCode.UNKNOWN, "no room", 77))
                : lease;
    }

    private static void fill(DiskStore store, int from, int to) throws IOException {
        StoreWriter writer = new StoreWriter(store);
        for (int id = from; id <= to; id++) {
            writer.append(List.of(lease(id, 2)), new RecordChanges(), id, false);
        }
    }

    private void fill(int count) throws IOException {
        try (DiskStore store = open(folder())) {
            fill(store, 1, count);
        }
    }

    private static void assertHolds(Path folder, int count) throws IOException {
        try (DiskStore store = open(folder)) {
            for (int id = 1; id <= count; id++) {
                assertThat(store.find(id)).contains(lease(id, 2));
            }
            assertThat(store.snapshot().nextId()).isGreaterThan(count);
            assertThat(store.find(store.snapshot().nextId())).isEmpty();
        }
    }

    private Map<String, String> files() throws IOException {
        Map<String, String> files = new TreeMap<>();
        for (File file : folder().toFile().listFiles()) {
            files.put(file.getName(), DigestUtils.sha256Hex(Files.readAllBytes(file.toPath())));
        }
        return files;
    }

    @Test
    void everyLeaseComesBackThroughCheckpointsAndHistory() throws IOException {
        fill(300);

        assertThat(files().keySet())
                .filteredOn(name -> name.matches("(journal|checkpoint)-.*"))
                .hasSize(2);
        assertThat(files().keySet()).anyMatch(name -> name.startsWith("history-"));
        assertHolds(folder(), 300);
    }

    @Test
    void leasesLargerThanAPageOfMapDbSurviveACheckpoint() throws IOException {
        List<Lease> large = List.of(lease(1, 99_000), lease(2, 99_000), lease(4, 3));
        try (DiskStore store = open(folder())) {
            new StoreWriter(store).append(large, new RecordChanges(), 1, false);
        }

        assertThat(Manifest.read(folder()).checkpoint()).isNotNull();
        try (DiskStore store = open(folder())) {
            assertThat(List.copyOf(store.snapshot().live().values())).isEqualTo(large);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"manifest", "checkpoint-", "history-", "journal-"})
    void aDamagedOrMissingFileStopsTheStartAndNothingIsTouched(String name) throws IOException {
        fill(100);
        try (DiskStore store = DiskStore.open(folder(), SITE, 1 << 20, problem -> {})) {
            fill(store, 101, 110);
        }
        Path file = folder().resolve(files().keySet().stream()
                .filter(other -> other.startsWith(name))
                .findFirst()
                .orElseThrow());
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
        Map<String, String> before = files();

        assertThatThrownBy(() -> open(folder())).hasMessageContaining(file.getFileName() + " is damaged");
        assertThat(files()).isEqualTo(before);

        Files.delete(file);

        assertThatThrownBy(() -> open(folder())).hasMessageContaining("Nothing was changed");
    }

    @Test
    void aJournalThatWasEmptiedAfterAStopIsNoticed() throws IOException {
        fill(3);
        Files.write(new StoreFolder(folder()).journal(1), new byte[0]);

        assertThatThrownBy(() -> open(folder())).hasMessageContaining("is cut short: it reached record 3");
    }

    @Test
    void recordsOutliveCheckpointsAndGoWhenRemoved() throws IOException {
        RecordType<Integer, Text> texts = RecordType.byId("text", Text.class);
        Text large = new Text("x".repeat(50_000));
        try (DiskStore store = open(folder())) {
            new StoreWriter(store)
                    .append(
                            List.of(),
                            new RecordChanges().put(texts.key(1), large).put(texts.key(2), new Text("dropped")),
                            1,
                            true);
            fill(store, 1, 200);
            new StoreWriter(store)
                    .append(
                            List.of(),
                            new RecordChanges().remove(texts.key(2)).put(texts.key(3), new Text("late")),
                            201,
                            true);
        }
        try (DiskStore store = open(folder())) {
            assertThat(store.snapshot().records().all(texts)).isEqualTo(Map.of(1, large, 3, new Text("late")));
        }
    }

    @Test
    void aFolderThatIsNotOursIsLeftAlone() throws IOException {
        Files.writeString(Files.createDirectory(folder()).resolve("notes.txt"), "mine");

        assertThatThrownBy(() -> open(folder())).hasMessageContaining("holds notes.txt but no manifest");
        assertThat(files()).containsOnlyKeys("notes.txt");
    }

    @Test
    void aBackupTakenDuringWritesHoldsAllThatCameBefore() throws Exception {
        try (DiskStore store = open(folder())) {
            FutureTask<Boolean> writer = new FutureTask<>(() -> {
                fill(store, 1, 1500);
                return true;
            });
            new Thread(writer).start();
            for (int copy = 0; copy < 4 || !writer.isDone(); copy++) {
                int stored = store.snapshot().nextId() - 1;
                Backup.copy(folder(), parent.resolve("copy" + copy), 0, (to, contents) -> new RecordChanges());

                assertHolds(parent.resolve("copy" + copy), stored);
            }
            writer.get();
        }
        assertThatThrownBy(
                        () -> Backup.copy(folder(), parent.resolve("copy0"), 0, (to, contents) -> new RecordChanges()))
                .isInstanceOf(FileAlreadyExistsException.class);
    }

    @Test
    void aBackupDoesNotNeedAJournalThatACheckpointIsDeleting() throws IOException {
        try (DiskStore store = open(folder())) {
            fill(store, 1, 200);
        }
        Path listedButGone = new StoreFolder(folder()).journal(1);
        Files.createSymbolicLink(listedButGone, parent.resolve("nothing"));

        Backup.copy(folder(), parent.resolve("copy"), 0, (to, contents) -> new RecordChanges());

        assertHolds(parent.resolve("copy"), 200);
    }

    @Test
    void theFieldsThatTheFirstFormatLacksComeBack() throws IOException {
        Lease plain = lease(1, 2);
        List<Lease> leases = List.of(
                plain.asking(plain.request().withOverride("ops"))
                        .queuedAsOf(0)
                        .with(new Price(
                                new BigDecimal("0.123456"), new BigDecimal("12345678901234.5678"), BigDecimal.ONE)),
                lease(2, 2)
                        .asking(lease(2, 2).request().withOverride(""))
                        .finished(new Outcome(LeaseState.FAIL, ReasonCode.HOST_FAILED, "a host failed", NEVER)));
        try (DiskStore store = open(folder())) {
            new StoreWriter(store).append(leases, new RecordChanges(), 1, false);
        }
        try (DiskStore store = open(folder())) {
            assertThat(store.select(LeaseQuery.ALL)).isEqualTo(leases);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1 << 20})
    void epochsAndSequenceNumbersGoOnAfterARestart(long journalBytes) throws IOException {
        for (int run = 1; run <= 3; run++) {
            try (DiskStore store = DiskStore.open(folder(), SITE, journalBytes, Runnable::run, problem -> {})) {
                fill(store, run, run);
                assertThat(List.of(store.snapshot().epoch(), store.snapshot().sequence()))
                        .containsOnly((long) run);
            }
        }
    }

    /** The other users' leases are made unreadable, and then the tables of other times are taken away. */
    @Test
    void aQueryReadsNoLeaseThatItDoesNotReturn() throws IOException {
        try (DiskStore store = DiskStore.open(folder(), SITE, 1, Runnable::run, problem -> {})) {
            StoreWriter writer = new StoreWriter(store);
            for (int day = 0; day < 3; day++) {
                long time = day;
                writer.append(
                        IntStream.rangeClosed(100 * day + 1, 100 * day + 100)
                                .mapToObj(id -> Samples.finished(
                                        id % 100 == 50 ? Samples.queued(id, "bob") : lease(id, 2),
                                        id == 150 ? Outcome.CANCELLED : Outcome.DONE,
                                        time))
                                .toList(),
                        new RecordChanges(),
                        day,
                        false);
            }
            List<HistoryTable> tables = Manifest.read(folder()).history();
            assertThat(tables).hasSize(3);
            for (HistoryTable table : tables) {
                Path file = folder().resolve(table.name());
                Files.writeString(file, Files.readString(file, ISO_8859_1).replace("DEADLINE", "SPOILED!"), ISO_8859_1);
            }

            assertThatThrownBy(() -> store.finished(LeaseQuery.ALL))
                    .isInstanceOf(StoreException.class)
                    .hasMessageStartingWith("the server cannot read its history");
            assertThat(store.finished(LeaseQuery.ALL.ofUser("bob")))
                    .extracting(Lease::id)
                    .containsExactly(50, 150, 250);
            assertThat(store.finished(LeaseQuery.ALL.inStates(Set.of(LeaseState.CANCELLED))))
                    .extracting(Lease::id)
                    .containsExactly(150);
            Files.delete(folder().resolve(tables.get(0).name()));
            Files.delete(folder().resolve(tables.get(1).name()));
            assertThat(store.finished(LeaseQuery.ALL.ofUser("bob").finishedBetween(2, 9)))
                    .extracting(Lease::id)
                    .containsExactly(250);
        }
    }

    /** Every release finds the version in the same place, under the same checksum. */
    @Test
    void aLaterFormatIsRefusedAndLeftAlone() throws IOException {
        fill(3);
        Path manifest = folder().resolve("manifest");
        assertThat(manifest).content().startsWith("haizea-store 2\n");
        String body = "haizea-store 3\nanything\n";
        Files.writeString(manifest, body + "checksum " + Integer.toHexString(Journal.sum(UTF_8.encode(body))) + "\n");
        Map<String, String> before = files();

        assertThatThrownBy(() -> open(folder()))
                .hasMessage("it has format 3, from a later release; this one reads up to 2");
        assertThat(files()).isEqualTo(before);
    }
    /** The sample is a store of 40 of these leases, with a checkpoint, a history table and a journal. */
    @Test
    void opensTheFirstFormat() throws IOException {
        Samples.unpack("format-1-leases", folder());

        assertHolds(folder(), 40);
        try (DiskStore store = open(folder())) {
            assertThat(store.snapshot().records().all(RecordType.byName("format-1-note", Text.class)))
                    .isEqualTo(Map.of("early", new Text("in the checkpoint"), "late", new Text("in the journal")));
        }
    }
}
