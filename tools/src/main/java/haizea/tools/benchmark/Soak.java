package haizea.tools.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.FileUtils;

/** Keeps a server under a steady mixed load, and shows each minute what it holds on to. Needs Linux and a JDK. */
final class Soak {
    private static final int HOSTS = 500;
    private static final int REQUESTS_A_SECOND = 40;
    private static final String ROW = "%6s %7s %10s %8s %7s %7s %6s %11s %9s%n";

    private final Path folder;
    private final PrintWriter out;

    Soak(Path folder, PrintWriter out) {
        this.folder = folder;
        this.out = out;
    }

    void run(int minutes) throws IOException {
        try (ServerUnderTest server = ServerUnderTest.in(folder, List.of("-Xmx128m"), """
                journal-size: 1024
                [simulation]
                resources: %d CPU:400 Memory:4096
                [scheduling]
                policy-preemption: ar-preempts-everything
                migration: yes
                """.formatted(HOSTS))) {
            MixedLoad load = new MixedLoad(server.url(), HOSTS);
            out.printf(
                    ROW,
                    "minute",
                    "leases",
                    "unfinished",
                    "heap MB",
                    "RSS MB",
                    "threads",
                    "files",
                    "history KB",
                    "other KB");
            for (int minute = 1; minute <= minutes; minute++) {
                long due = System.nanoTime();
                for (int request = 0; request < 60 * REQUESTS_A_SECOND; request++) {
                    load.next();
                    due += TimeUnit.SECONDS.toNanos(1) / REQUESTS_A_SECOND;
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                sample(minute, server, load);
            }
        }
    }

    private void sample(int minute, ServerUnderTest server, MixedLoad load) throws IOException {
        server.collectGarbage();
        String metrics = new String(load.send("GET", "/metrics", Map.of(), null), UTF_8);
        long history = 0;
        long other = 0;
        for (File file : FileUtils.listFiles(folder.resolve("leases.d").toFile(), null, false)) {
            boolean isHistory = file.getName().startsWith("history-");
            history += isHistory ? file.length() : 0;
            other += isHistory ? 0 : file.length();
        }
        out.printf(
                ROW,
                minute,
                load.leases(),
                (long) sum(metrics, "haizea_leases{"),
                String.format(Locale.ROOT, "%.1f", sum(metrics, "haizea_heap_bytes") / (1 << 20)),
                server.status("VmRSS") / 1024,
                server.status("Threads"),
                server.openFiles(),
                history / 1024,
                other / 1024);
        out.flush();
    }

    private static double sum(String metrics, String name) {
        return metrics.lines()
                .filter(line -> line.startsWith(name))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
