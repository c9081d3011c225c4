package haizea.tools.benchmark;

import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import haizea.formats.trace.TraceEntry;
import haizea.formats.trace.WorkloadWriter;
import haizea.tools.cli.Jvm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Times whole replays, each in a process of its own, under one option after another. */
final class ScalingBenchmark {
    private static final String DEADLINES = "deadlines";
    private static final String SUSPENSION = "suspension: all\nmigration: yes\n";
    private static final int IMAGES = 40;
    private static final int MOST_SECONDS = 300;

    private final Path folder;
    private final PrintWriter out;
    private final String hosts;
    private final Map<String, String> scenarios = scenarios();

    ScalingBenchmark(Path folder, PrintWriter out, int cores, int coresPerHost, List<String> only) {
        this.folder = folder;
        this.out = out;
        hosts = Math.max(1, cores / coresPerHost) + " CPU:" + 100 * coresPerHost + " Memory:" + 1024 * coresPerHost;
        for (String name : only) {
            if (!scenarios.containsKey(name)) {
                throw new InputException("--only is " + Words.quote(name) + ": expected any of "
                        + String.join(", ", scenarios.keySet()));
            }
        }
        scenarios.keySet().removeIf(name -> !only.isEmpty() && !only.contains(name));
    }

    /** By name: what each adds to {@code [scheduling]}. */
    private static Map<String, String> scenarios() {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("easy", "suspension: none\n");
        all.put("conservative", "suspension: none\nbackfilling: conservative\n");
        all.put("suspension", "suspension: all\n");
        all.put("migration", SUSPENSION);
        all.put("fair-share", SUSPENSION + "queue-order: fair-share\n");
        all.put("responsive", SUSPENSION + "queue-order: responsive\n");
        all.put("images", SUSPENSION + """
                [general]
                lease-preparation: imagetransfer
                [deploy-imagetransfer]
                diskimage-reuse: image-caches
                diskimage-cache-size: 3000
                """);
        all.put(DEADLINES, SUSPENSION);
        for (String module : List.of(
                "no-policy",
                "genetic",
                "threshold",
                "hill-climbing",
                "least-loaded",
                "round-robin",
                "random",
                "shortest-queue",
                "reactive")) {
            all.put(module, "suspension: none\npolicy-host-selection: " + module + "\n");
        }
        return all;
    }

    /** Prints a row for each scenario: the seconds for each trace, and the ratio of the last to the first. */
    void run(List<List<TraceEntry>> traces) throws IOException {
        for (int i = 0; i < traces.size(); i++) {
            write(traces.get(i), file(i, false), false);
            if (scenarios.containsKey(DEADLINES)) {
                write(traces.get(i), file(i, true), true);
            }
        }
        print(
                "Seconds on " + hosts.substring(0, hosts.indexOf(' ')) + " hosts",
                traces.stream().map(trace -> trace.size() + " leases").toList());
        for (Map.Entry<String, String> scenario : scenarios.entrySet()) {
            double[] seconds = new double[traces.size()];
            List<String> cells = new ArrayList<>();
            for (int i = 0; i < seconds.length; i++) {
                seconds[i] = time(file(i, scenario.getKey().equals(DEADLINES)), scenario.getValue());
                cells.add(Double.isNaN(seconds[i]) ? "over " + MOST_SECONDS : format("%.1f", seconds[i]));
            }
            double ratio = seconds[seconds.length - 1] / seconds[0];
            if (seconds.length > 1 && !Double.isNaN(ratio)) {
                cells.add(format("x %.1f", ratio));
            }
            print(scenario.getKey(), cells);
        }
    }

    private Path file(int trace, boolean withDeadlines) {
        return folder.resolve(trace + (withDeadlines ? "-deadlines.lwf" : ".lwf"));
    }

    /** Every VM gets the same size, and every lease an image; a few images are popular. */
    private static void write(List<TraceEntry> entries, Path file, boolean withDeadlines) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (Writer text = Files.newBufferedWriter(file)) {
            WorkloadWriter writer = new WorkloadWriter(text, new WorkloadWriter.Heading("scaling", "", Map.of(), null));
            for (TraceEntry entry : entries) {
                LeaseRequest request = entry.request();
                long now = entry.arrival();
                request = request.with(
                        withDeadlines && request.type() == LeaseType.BEST_EFFORT
                                ? MixedTrace.byDeadline(
                                        now, now, request.timing().duration(), random)
                                : request.timing(),
                        Nodes.of(request.nodes().count(), MixedTrace.VM));
                DiskImage image = new DiskImage("image-" + IMAGES / random.nextInt(1, IMAGES + 1), 600);
                writer.add(request.with(image, Map.of()), entry.realSeconds());
            }
            writer.finish();
        }
    }

    /** Not a number if the replay takes too long. */
    private double time(Path trace, String scheduling) throws IOException {
        Path log = folder.resolve("log");
        Path file = Files.writeString(
                folder.resolve("replay.conf"),
                String.join(
                        "\n",
                        "[simulation]\nclock: simulated\nimagetransfer-bandwidth: 1000\nresources: " + hosts,
                        "[tracefile]\ntracefile: " + trace.getFileName(),
                        "[accounting]\ndatafile: replay.dat\nprobes: ar best-effort immediate cpu-utilization",
                        "[general]\nloglevel: status",
                        "[scheduling]\npolicy-preemption: deadline\n" + scheduling));
        long began = System.nanoTime();
        Process replay = new ProcessBuilder(Jvm.commandLine(List.of(), "haizea", "-c", file.toString()))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!replay.waitFor(MOST_SECONDS, TimeUnit.SECONDS)) {
                return Double.NaN;
            }
            if (replay.exitValue() != 0) {
                throw new IOException(
                        "a replay failed: " + Files.readString(log).strip());
            }
            return (double) (System.nanoTime() - began) / 1e9;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } finally {
            replay.destroyForcibly().onExit().join();
        }
    }

    private void print(String name, List<String> cells) {
        out.print(String.format(Locale.ROOT, "%-24s", name));
        cells.forEach(cell -> out.print(String.format(Locale.ROOT, "%16s", cell)));
        out.println();
        out.flush();
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
