package haizea.tools.benchmark;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Progress;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.formats.records.RecordChanges;
import haizea.server.store.StoreWriter;
import haizea.server.store.disk.DiskStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/** How fast a server decides and stores reservations when nearly empty and when full, and how fast it restarts. */
final class ServerBenchmark {
    private static final int BATCH = 5000;
    private static final int READS = 1000;
    private static final Site SITE = new Site(Nodes.of(ReservationLoad.HOSTS, Capacity.of(100, 1024)));

    private final Path folder;
    private final PrintWriter out;

    ServerBenchmark(Path folder, PrintWriter out) {
        this.folder = folder;
        this.out = out;
    }

    void run(int live, int finished) throws IOException {
        int sample = live / 5;
        ReservationLoad load = new ReservationLoad(live + sample);
        report("Reservations of 1 to 8 VMs, from " + ReservationLoad.CONNECTIONS + " connections, on "
                + ReservationLoad.HOSTS + " hosts");
        try (ServerUnderTest server = start()) {
            report("  first " + sample + ", from a cold start: " + load.submit(server.client(), sample));
            ReservationLoad.Result few = load.submit(server.client(), sample);
            report("  next " + sample + ": " + few);
            load.submit(server.client(), live - 2 * sample);
            ReservationLoad.Result many = load.submit(server.client(), sample);
            report("  " + sample + " after " + live + ": " + many
                    + String.format(Locale.ROOT, " (%.2f of that rate)", many.perSecond() / few.perSecond()));
            read(server, load, live, sample, many);
        }
        int unfinished = addHistory(finished);
        long began = System.nanoTime();
        try (ServerUnderTest server = start()) {
            server.client().call("test_func");
            report(String.format(
                    Locale.ROOT,
                    "Restart with %d unfinished and %d finished leases: %.1f s",
                    unfinished,
                    finished,
                    (double) (System.nanoTime() - began) / 1e9));
            report("  " + sample + " more: " + load.submit(server.client(), sample));
            began = System.nanoTime();
            server.client().call("get_leases");
            report(String.format(
                    Locale.ROOT, "  listing them all: %.1f s", (double) (System.nanoTime() - began) / 1e9));
            report("  peak memory: " + server.status("VmHWM") / 1024 + " MB");
        }
    }

    private void read(ServerUnderTest server, ReservationLoad load, int live, int sample, ReservationLoad.Result alone)
            throws IOException {
        ReaderLoad reader = new ReaderLoad(server.url(), live, load.horizonSeconds);
        report("  a reader, from a cold start: " + reader.readWhile(done -> done < READS));
        report("  and again: " + reader.readWhile(done -> done < READS));
        CompletableFuture<ReservationLoad.Result> writing =
                CompletableFuture.supplyAsync(() -> Uncheck.get(() -> load.submit(server.client(), sample)));
        report("  while " + sample + " more are submitted: " + reader.readWhile(done -> !writing.isDone()));
        report("  those: " + writing.join()
                + String.format(
                        Locale.ROOT,
                        " (%.2f of the rate without a reader)",
                        writing.join().perSecond() / alone.perSecond()));
    }

    private ServerUnderTest start() throws IOException {
        return ServerUnderTest.in(folder, List.of(), "[simulation]\nresources: " + SITE.hosts());
    }

    /** Straight into the store, since running them would take days. Returns how many leases are unfinished. */
    private int addHistory(int count) throws IOException {
        try (DiskStore store = DiskStore.open(folder.resolve("leases.d"), SITE, 8 << 20, this::report)) {
            long time = store.snapshot().time();
            int first = store.snapshot().nextId();
            StoreWriter writer = new StoreWriter(store);

            Nodes vms = Nodes.of(4, Capacity.of(100, 1024));
            for (int from = 0; from < count; from += BATCH) {
                writer.append(
                        IntStream.range(first + from, first + Math.min(count, from + BATCH))
                                .mapToObj(id -> Lease.submitted(
                                                LeaseRequest.of(id, Timing.bestEffort(time - 60, 60), vms, true), id)
                                        .with(Stage.STOPPING, List.of(), Progress.NONE.afterRun(time - 60, time))
                                        .finished(Outcome.DONE))
                                .toList(),
                        new RecordChanges(),
                        time,
                        false);
            }
            return store.snapshot().live().size();
        }
    }

    private void report(String line) {
        out.println(line);
        out.flush();
    }
}
