package haizea.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A folder with a small trace to replay under varying options. */
public record ReplayFolder(Path folder) {
    public static String lease(int id, String arrival, int vms, String times, String real) {
        return """
                <lease-request arrival="%s">%s<lease id="%d" preemptible="true"><nodes><node-set numnodes="%d">
                <res type="CPU" amount="100"/><res type="Memory" amount="1024"/></node-set></nodes>
                %s</lease></lease-request>
                """.formatted(arrival, real.isEmpty() ? "" : "<realduration time=\"" + real + "\"/>", id, vms, times);
    }

    public static String bestEffort(String duration) {
        return "<start/><duration time=\"" + duration + "\"/>";
    }

    public static String exact(String start, String duration) {
        return "<start><exact time=\"" + start + "\"/></start><duration time=\"" + duration + "\"/>";
    }

    public void trace(String name, String... leases) throws IOException {
        Files.writeString(
                folder.resolve(name),
                "<lease-workload><lease-requests>" + String.join("", leases) + "</lease-requests></lease-workload>");
    }

    public Path data() {
        return folder.resolve("out/run.dat");
    }

    /** Each option is {@code section.name: value}. */
    public Path configuration(String... options) throws IOException {
        Map<String, String> all = new TreeMap<>();
        Stream<String> usual = Stream.of(
                "simulation.clock: simulated",
                "simulation.resources: 2 CPU:100 Memory:1024",
                "simulation.sanity-check: yes",
                "scheduling.policy-preemption: ar-preempts-everything",
                "tracefile.tracefile: trace.lwf",
                "accounting.datafile: " + data());
        Stream.concat(usual, Stream.of(options))
                .forEach(option -> all.put(option.split(":")[0], "[" + option.replaceFirst("\\.", "]\n")));
        return Files.write(folder.resolve("run.conf"), all.values());
    }

    public Terminal replay(String... options) throws IOException {
        Terminal result = Terminal.run("haizea", "-c", configuration(options));
        assertThat(result.status()).as(result.err()).isZero();
        return result;
    }

    public List<String> table(String type) {
        return Terminal.lines("haizea-convert-data", "-t", type, data());
    }

    /** The first seven columns of the leases, without the header. */
    public List<String> leases() {
        return table("leases").stream()
                .skip(1)
                .map(row -> String.join(",", Arrays.copyOf(row.split(",", -1), 7)))
                .toList();
    }
}
