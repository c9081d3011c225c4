package haizea.it.replay;

import static haizea.it.support.ReplayFolder.bestEffort;
import static haizea.it.support.ReplayFolder.exact;
import static haizea.it.support.ReplayFolder.lease;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.ReplayFolder;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Classes from a jar that is not on the class path, good ones and bad. */
public class PluginTest {
    @TempDir
    static Path plugins;

    @TempDir
    Path folder;

    private ReplayFolder replays;

    @BeforeAll
    static void makeTheJar() {
        String classes = plugins.resolve("classes").toString();
        runTool(
                "javac",
                "-proc:none",
                "-d",
                classes,
                "-cp",
                System.getProperty("java.class.path"),
                "src/test/resources/Own.java");
        runTool("jar", "cf", plugins.resolve("own.jar").toString(), "-C", classes, ".");
    }

    public static void runTool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    @BeforeEach
    void writeTheTrace() throws IOException {
        replays = new ReplayFolder(folder);
        replays.trace(
                "trace.lwf",
                lease(1, "00:00:00", 1, bestEffort("01:00:00"), ""),
                lease(2, "00:00:10", 2, bestEffort("01:00:00"), ""),
                lease(3, "00:00:20", 2, bestEffort("01:00:00"), ""),
                lease(4, "00:00:30", 2, bestEffort("01:00:00"), ""),
                lease(5, "00:00:40", 2, exact("00:30:00", "00:10:00"), ""));
    }

    private static String[] withPath(String... options) {
        return Stream.concat(
                        Stream.of("general.plugin-path: missing, " + plugins, "general.loglevel: status"),
                        Stream.of(options))
                .toArray(String[]::new);
    }

    @Test
    void eachRoleTakesAClassAndTheDataFileRecordsTheJar() throws IOException {
        replays.replay(withPath(
                "scheduling.policy-preemption: lab.Own$Ruthless",
                "scheduling.policy-pricing: lab.Own$Flat(rate = 2.5)",
                "scheduling.policy-host-selection: lab.Own$LastHosts",
                "accounting.probes: price, lab.Own$Echo(name=a b, seconds=00:01:30) schedule"));

        assertThat(replays.leases()).contains("5,AR,Done,40,1800,2400,600");
        assertThat(replays.table("schedule")).contains("1,1,2,run,0,1768");
        assertThat(replays.table("per-lease")).contains("1,2.5");
        assertThat(replays.table("per-run").get(0)).startsWith("a b on 2 hosts,");
        assertThat(replays.table("per-run").get(1)).startsWith("90,");
        assertThat(replays.table("options")).anyMatch(row -> row.matches(".*own\\.jar.*,\\p{XDigit}{64}"));
    }

    @Test
    void aMapperChoosesTheHost() throws IOException {
        replays.replay(withPath("scheduling.mapper: lab.Own$OneHost(host=1)", "accounting.probes: schedule"));
        assertThat(replays.table("schedule")).contains("1,1,2,run,0,1768");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            policy-admission: lab.Absent | lab.Absent: there is no such Java class; the plugin-path has
            policy-admission: SizeCap | expected one of accept-all, no-ARs, or a class with its package
            policy-admission: java.lang.String | it does not implement haizea.core.policy.AdmissionPolicy
            policy-admission: lab.Own$Needy | it needs a public constructor that takes nothing but Site, Parameters
            policy-admission: lab.Own$Silent | lab.Own$Silent: objection returned null
            policy-admission: lab.Own$Broken | lab.Own$Broken: objection failed at Own.java:
            policy-pricing: lab.Own$Flat(rat=1) | it has no parameter 'rat', only rate
            policy-pricing: lab.Own$Flat(rate=x) | rate is 'x': expected a number
            policy-pricing: lab.Own$Flat(rate=1 | expected ')'
            policy-pricing: lab.Own$Flat(rate=-1) | it gave the rate -1.0
            queue-order: lab.Own$AllEqual | have the same rank
            queue-order: lab.Own$Fickle | changed while it was queued
            policy-host-selection: lab.Own$Narrow | rank left room for 0 of the 1 VMs of lease 1
            policy-host-selection: lab.Own$Greedy | rank gave room that was not offered
            policy-host-selection: lab.Own$Restless | say whether it may with migration
            mapper: lab.Own$OneHost(host=2) | map gave task 0 the host 2
            """)
    void aFaultyClassIsOneLineThatNamesIt(String option, String message) throws IOException {
        assertThat(failure("scheduling." + option))
                .containsPattern("^haizea: .*run.conf:\\d+: ")
                .contains(message);
        assertThat(replays.data()).doesNotExist();
    }

    @Test
    void refusesAMoveToNowhereAndABrokenJar() throws IOException {
        assertThat(failure("scheduling.policy-host-selection: lab.Own$Restless", "scheduling.migration: yes"))
                .contains("rebalance names a VM or a host that there is not");
        Files.writeString(folder.resolve("cut.jar"), "PK");
        assertThat(failure("general.plugin-path: cut.jar", "accounting.probes: lab.Own$Echo"))
                .contains("cut.jar: cannot read it as a jar");
    }

    private String failure(String... options) throws IOException {
        Terminal result = Terminal.run("haizea", "-c", replays.configuration(withPath(options)));
        assertThat(result.status()).isOne();
        return result.err().lines().reduce((first, last) -> last).orElseThrow();
    }
}
