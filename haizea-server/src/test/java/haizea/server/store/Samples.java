package haizea.server.store;

import haizea.core.lease.Capacity;
import haizea.core.lease.History;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import haizea.formats.io.InputFiles;
import haizea.formats.records.RecordChanges;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;

/** Leases for the store's tests, and the stores that each release has written. */
public final class Samples {
    public static final Site SITE = new Site(Nodes.of(4, Capacity.of(100, 1024)));
    public static final List<String> USERS = List.of("", "ann", "Ann", "bob");

    private static final List<Outcome> OUTCOMES = List.of(
            Outcome.DONE,
            Outcome.DONE,
            Outcome.CANCELLED,
            new Outcome(LeaseState.REJECTED, ReasonCode.NO_ROOM, "no room", 77));

    private Samples() {}

    public static Lease queued(int id, String user) {
        return Lease.submitted(
                        LeaseRequest.of(id, Timing.bestEffort(0, 60), Nodes.of(1, Capacity.of(100, 1024)), true)
                                .ownedBy(user),
                        id)
                .queued();
    }

    public static Lease finished(Lease lease, Outcome outcome, long time) {
        return lease.finished(outcome)
                .with(History.NONE.plus(time, outcome.state().label()));
    }

    /** Stores leases that finish out of order, a second apart, or not at all. Returns their last values, by id. */
    public static List<Lease> fill(LeaseStore store, int count, Random random) throws IOException {
        StoreWriter writer = new StoreWriter(store);
        List<Lease> leases = new ArrayList<>();
        List<Lease> batch = new ArrayList<>();
        for (int id = 1; id <= count; id++) {
            leases.add(queued(id, USERS.get(random.nextInt(USERS.size()))));
            batch.add(leases.get(id - 1));
            int ending = random.nextInt(10) == 0 ? random.nextInt(id) : Math.max(0, id - 1 - random.nextInt(3));
            if (leases.get(ending).outcome() == null) {
                leases.set(ending, finished(leases.get(ending), OUTCOMES.get(random.nextInt(OUTCOMES.size())), id));
                batch.add(leases.get(ending));
            }
            if (id % 20 == 0 || id == count) {
                writer.append(batch, new RecordChanges(), id, false);
                batch.clear();
            }
        }
        return leases;
    }

    /** The files of a sample, by name. */
    public static SortedMap<String, byte[]> files(String sample) throws IOException {
        SortedMap<String, byte[]> files = new TreeMap<>();
        for (File packed : new File("src/test/resources/stores", sample).listFiles()) {
            try (InputStream in = InputFiles.bytes(packed.toPath())) {
                files.put(packed.getName().replace(".gz", ""), in.readAllBytes());
            }
        }
        return files;
    }

    public static Path unpack(String sample, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (Map.Entry<String, byte[]> file : files(sample).entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue());
        }
        return folder;
    }
}
