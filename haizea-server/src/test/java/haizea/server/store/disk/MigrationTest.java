package haizea.server.store.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import haizea.core.lease.Lease;
import haizea.server.simulation.fakes.FakeDisk;
import haizea.server.store.LeaseQuery;
import haizea.server.store.Samples;
import haizea.server.store.Snapshot;
import haizea.server.store.StoredRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * From format 1 to format 2, with a fault at each call that changes the disk. The samples are the released server's.
 */
class MigrationTest {
    private static final String SAMPLE = "format-1-server";
    private static final Map<String, byte[]> FILES = Uncheck.apply(Samples::files, SAMPLE);

    private record Contents(List<Lease> leases, List<StoredRecord> records, int nextId, long time, long sequence) {}

    @TempDir
    Path scratch;

    private static Contents open(Path folder) throws IOException {
        try (DiskStore store = DiskStore.open(folder, Samples.SITE, 1 << 20, problem -> {})) {
            Snapshot snapshot = store.snapshot();
            return new Contents(
                    store.select(LeaseQuery.ALL),
                    snapshot.records().toList(),
                    snapshot.nextId(),
                    snapshot.time(),
                    snapshot.sequence());
        }
    }

    private Contents expected() throws IOException {
        Contents whole = open(Samples.unpack(SAMPLE, scratch.resolve("undisturbed")));
        assertThat(whole.leases).hasSize(13);
        return whole;
    }

    private FakeDisk diskWithSample(int seed) throws IOException {
        Path folder = Files.createDirectories(scratch.resolve("disk"));
        FileUtils.cleanDirectory(folder.toFile());
        FakeDisk disk = new FakeDisk(folder, new Random(seed));
        disk.replaceContents(() -> {
            for (String name : FILES.keySet()) {
                Files.write(disk.folder().resolve(name), FILES.get(name));
                StoreFolder.sync(disk.folder().resolve(name));
            }
        });
        return disk;
    }

    private static void assertOldFilesAreUntouched(Path folder) {
        FILES.forEach((name, bytes) -> assertThat(
                        Arrays.equals(Uncheck.apply(Files::readAllBytes, folder.resolve(name)), bytes))
                .as(name)
                .isTrue());
    }

    private static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    /** The second attempt dies too, at the same call, before the third is left in peace. */
    @ParameterizedTest
    @ValueSource(strings = {"kill", "power loss", "failing call"})
    void aFaultAtAnyCallLosesNothing(String fault) throws IOException {
        Contents expected = expected();
        Set<Format> leftIn = EnumSet.noneOf(Format.class);
        boolean hasStruck = true;
        for (int call = 0; hasStruck; call++) {
            for (int seed = 0; seed < (fault.equals("power loss") ? 4 : 1); seed++) {
                FakeDisk disk = diskWithSample(100 * call + seed);
                hasStruck = strike(disk, fault, call);
                leftIn.add(Manifest.read(disk.folder()).format());
                strike(disk, fault, call);

                assertThat(open(disk.folder()))
                        .as("after a fault at call " + call)
                        .isEqualTo(expected);
                assertThat(names(disk.folder()))
                        .filteredOn(name -> name.matches("(journal|checkpoint|history)-.*"))
                        .allMatch(name -> name.contains(".v2"));
                disk.release();
            }
        }
        assertThat(leftIn).containsExactly(Format.values());
    }

    private static boolean strike(FakeDisk disk, String fault, int call) throws IOException {
        disk.callsUntilDeath = fault.equals("failing call") ? -1 : call;
        disk.callsUntilFailure = fault.equals("failing call") ? call : -1;
        Throwable end = catchThrowable(() -> open(disk.folder()));
        boolean hasStruck = Math.max(disk.callsUntilDeath, disk.callsUntilFailure) < 0;
        if (end != null) {
            assertThat(end).isInstanceOfAny(FakeDisk.Death.class, IOException.class);
            assertThat(hasStruck).as(end.toString()).isTrue();
        }
        disk.release();
        disk.callsUntilFailure = -1;
        if (fault.equals("power loss")) {
            disk.losePower();
        }
        if (Manifest.read(disk.folder()).format() == Format.FIRST) {
            assertOldFilesAreUntouched(disk.folder());
        }
        return hasStruck;
    }

    @Test
    void aFullDiskLeavesTheStoreAsItWas() throws IOException {
        FakeDisk disk = diskWithSample(1);
        disk.room = 1_500_000;

        assertThatThrownBy(() -> open(disk.folder()))
                .hasMessage("it could not be brought to format 2, and is as it was: No space left on device");

        assertOldFilesAreUntouched(disk.folder());
        assertThat(names(disk.folder())).noneMatch(name -> name.contains(".v2"));
        disk.room = Long.MAX_VALUE / 2;
        assertThat(open(disk.folder())).isEqualTo(expected());
    }

    @Test
    void whatAnEarlierAttemptLeftIsNotTakenForPartOfTheStore() throws IOException {
        Path folder = Samples.unpack(SAMPLE, scratch.resolve("store"));
        Files.writeString(new StoreFolder(folder).journal(1000), "half");

        assertThat(open(folder)).isEqualTo(expected());
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpoint-", "history-", "journal-"})
    void aDamagedStoreIsNotMigrated(String kind) throws IOException {
        Path folder = Samples.unpack(SAMPLE, scratch.resolve("store"));
        Path file = folder.resolve(names(folder).stream()
                .filter(name -> name.startsWith(kind))
                .findFirst()
                .orElseThrow());
        byte[] bytes = Files.readAllBytes(file);
        bytes[30] ^= 1;
        Files.write(file, bytes);

        assertThatThrownBy(() -> open(folder)).hasMessageContaining(file.getFileName() + " is damaged");

        assertThat(names(folder)).containsAll(FILES.keySet()).noneMatch(name -> name.contains(".v2"));
    }
}
