package haizea.tools.benchmark;

import haizea.formats.text.Times;
import haizea.formats.xmlrpc.XmlRpcClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** Clients that each keep one connection busy with random reservations. */
final class ReservationLoad {
    static final int CONNECTIONS = 32;
    static final int HOSTS = 1000;

    private static final String LEASE = "<lease><nodes><node-set numnodes='%d'><res type='CPU' amount='100'/>"
            + "<res type='Memory' amount='1024'/></node-set></nodes><start><exact time='+%s'/></start><duration time='%s'/></lease>";

    private final SplittableRandom seeds = new SplittableRandom(1);
    final long horizonSeconds;

    /** So many reservations, of 4.5 VMs and 2.5 hours on average, book half the site over the horizon. */
    ReservationLoad(int reservations) {
        horizonSeconds = Math.max(86_400, (long) (reservations * 4.5 * 9000 * 2 / HOSTS));
        System.setProperty("http.maxConnections", Integer.toString(CONNECTIONS));
    }

    record Result(double perSecond, Latencies latencies) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%,.0f a second; %s", perSecond, latencies);
        }
    }

    Result submit(XmlRpcClient client, int count) throws IOException {
        AtomicInteger left = new AtomicInteger(count);
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        try {
            List<Callable<List<Long>>> clients = new ArrayList<>();
            seeds.splits(CONNECTIONS).forEach(random -> clients.add(() -> keepSubmitting(client, left, random)));
            long began = System.nanoTime();
            List<Long> nanos = new ArrayList<>();
            for (Future<List<Long>> result : threads.invokeAll(clients)) {
                nanos.addAll(result.get());
            }
            return new Result(count * 1e9 / (double) (System.nanoTime() - began), new Latencies(nanos));
        } catch (ExecutionException | InterruptedException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            threads.shutdownNow();
        }
    }

    private List<Long> keepSubmitting(XmlRpcClient client, AtomicInteger left, RandomGenerator random)
            throws IOException {
        List<Long> nanos = new ArrayList<>();
        while (left.getAndDecrement() > 0) {
            String lease = LEASE.formatted(
                    random.nextInt(1, 9),
                    Times.formatSpan(3600 + random.nextLong(horizonSeconds)),
                    Times.formatSpan(random.nextLong(3600, 14_400)));
            long began = System.nanoTime();
            client.call("create_lease", lease);
            nanos.add(System.nanoTime() - began);
        }
        return nanos;
    }
}
