package haizea.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.XmlRpcClient;
import haizea.it.support.ServerFolder;
import haizea.server.store.Snapshot;
import haizea.server.store.disk.DiskStore;
import haizea.tools.benchmark.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills the real server under load, and looks in its store. More rounds with {@code -Drounds=N}. */
class CrashIT {
    private static final int HOSTS = 20;
    private static final int VMS_PER_HOST = 2;
    private static final int ROUNDS_PER_STORE = 10;
    private static final Site SITE = new Site(Nodes.of(HOSTS, Capacity.of(100 * VMS_PER_HOST, 1024)));

    private final Map<Integer, Long> acknowledged = new ConcurrentHashMap<>();
    private final Set<Integer> cancelled = ConcurrentHashMap.newKeySet();
    private final Random random = new Random(1);

    @Test
    void noAcknowledgedLeaseIsLostAndNoHostOverbooked(@TempDir Path parent) throws Exception {
        int rounds = Integer.getInteger("rounds", 4);
        int duringCheckpoints = 0;
        long leases = 0;
        for (int round = 0; round < rounds; round++) {
            if (round % ROUNDS_PER_STORE == 0) {
                leases += acknowledged.size();
                acknowledged.clear();
                cancelled.clear();
            }
            ServerFolder site = new ServerFolder(
                            Files.createDirectories(parent.resolve("home" + round / ROUNDS_PER_STORE)))
                    .configure(
                            SITE.hosts().toString(),
                            "journal-size: 8\n[scheduling]\npolicy-preemption: ar-preempts-be");
            killUnderLoad(site, round % 2 == 1);
            duringCheckpoints += isCheckpointing(site) ? 1 : 0;
            inspect(site, parent.resolve("copy"));
        }

        System.out.printf(
                "%d kills, %d during a checkpoint, %d leases%n",
                rounds, duringCheckpoints, leases + acknowledged.size());
        assertThat(duringCheckpoints).isPositive();
    }

    private static boolean isCheckpointing(ServerFolder site) {
        return Stream.of(site.store().toFile().list())
                        .filter(name -> name.startsWith("journal-"))
                        .count()
                > 1;
    }

    private void killUnderLoad(ServerFolder site, boolean duringCheckpoint) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (ServerUnderTest server = site.start()) {
            int goal = acknowledged.size() + 20 + random.nextInt(300);
            List<Future<IOException>> clients = random.longs(8)
                    .mapToObj(seed -> threads.submit(() -> submit(server.client(), new Random(seed))))
                    .toList();
            while (clients.stream().noneMatch(Future::isDone)
                    && (acknowledged.size() < goal || (duringCheckpoint && !isCheckpointing(site)))) {
                Thread.sleep(1);
            }
            Thread.sleep(random.nextInt(4));
            server.kill();
            for (Future<IOException> client : clients) {
                client.get();
            }
            assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(goal);
        } finally {
            threads.shutdownNow();
        }
    }

    private IOException submit(XmlRpcClient client, Random dice) {
        while (true) {
            long seconds = 1 + dice.nextInt(dice.nextBoolean() ? 3 : 5000);
            String start = List.of(
                            "", "<now/>", ServerFolder.in(dice.nextInt(5)), ServerFolder.in(dice.nextInt(1_000_000)))
                    .get(dice.nextInt(4));
            try {
                int id = ((Long) client.call("create_lease", ServerFolder.lease(1 + dice.nextInt(6), start, seconds)))
                        .intValue();
                assertThat(acknowledged.put(id, seconds))
                        .as("an earlier lease %d", id)
                        .isNull();
                if (dice.nextInt(4) == 0) {
                    client.call("cancel_lease", id);
                    cancelled.add(id);
                }
            } catch (Fault fault) {
                assertThat(fault.code()).isIn(409, Fault.MALFORMED);
            } catch (IOException killed) {
                return killed;
            }
        }
    }

    /** On a copy, so that the next server meets the files just as the kill left them. */
    private void inspect(ServerFolder site, Path copy) throws IOException {
        FileUtils.deleteDirectory(copy.toFile());
        FileUtils.copyDirectory(site.store().toFile(), copy.toFile());
        try (DiskStore store = DiskStore.open(copy, SITE, 1 << 30, problem -> {})) {
            for (Map.Entry<Integer, Long> lease : acknowledged.entrySet()) {
                Lease stored = store.find(lease.getKey()).orElseThrow();
                assertThat(stored.request().timing().duration()).isEqualTo(lease.getValue());
                assertThat(stored.state() == LeaseState.CANCELLED || !cancelled.contains(stored.id()))
                        .isTrue();
            }
            assertNotOverbooked(store.snapshot());
        }
    }

    private static void assertNotOverbooked(Snapshot snapshot) {
        List<TreeMap<Long, Integer>> changes =
                Stream.generate(TreeMap<Long, Integer>::new).limit(HOSTS).toList();
        snapshot.live().values().stream()
                .flatMap(lease -> lease.plan().stream())
                .forEach(slot -> {
                    for (int host : slot.placement().hostOfEachVm()) {
                        changes.get(host).merge(slot.start(), 1, Integer::sum);
                        changes.get(host).merge(slot.end(), -1, Integer::sum);
                    }
                });
        for (TreeMap<Long, Integer> host : changes) {
            int vms = 0;
            for (int change : host.values()) {
                vms += change;
                assertThat(vms).isLessThanOrEqualTo(VMS_PER_HOST);
            }
        }
    }
}
