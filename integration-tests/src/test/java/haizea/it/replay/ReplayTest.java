package haizea.it.replay;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Nodes;
import haizea.formats.data.DataFileReader;
import haizea.formats.data.DataVisitor;
import haizea.it.support.ReplayFolder;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
    private ReplayFolder run;

    @BeforeEach
    void writeATrace(@TempDir Path folder) throws IOException {
        run = new ReplayFolder(folder);
        run.trace(
                "trace.lwf",
                ReplayFolder.lease(2, "00:15:00", 2, ReplayFolder.exact("00:30:00", "00:30:00"), ""),
                ReplayFolder.lease(1, "00:00:00", 1, ReplayFolder.bestEffort("01:00:00"), "00:50:00"),
                ReplayFolder.lease(3, "02:00:00", 3, ReplayFolder.exact("03:00:00", "00:30:00"), ""));
    }

    @Test
    void exportsWhatHappenedToEachLeaseAndVm() throws IOException {
        run.replay("accounting.probes: schedule");

        assertThat(run.leases())
                .containsExactly(
                        "1,Best-effort,Done,0,0,4864,3000", "2,AR,Done,900,1800,3600,1800", "3,AR,Rejected,7200,,,");
        assertThat(run.table("schedule"))
                .containsExactly(
                        "lease_id,vm,host,phase,start,end",
                        "2,1,1,run,1800,3600",
                        "2,2,2,run,1800,3600",
                        "1,1,1,run,0,1768",
                        "1,1,1,suspend,1768,1800",
                        "1,1,1,resume,3600,3632",
                        "1,1,1,run,3632,4864");
    }

    @Test
    void theResponsiveOrderDoesNotKnowWhichLeasesWillEndEarly() throws IOException {
        assertThat(stepsBegunInTheFirstHour("01:00:00", "09:00:00"))
                .anyMatch(step -> step.startsWith("3,1,1,run"))
                .isEqualTo(stepsBegunInTheFirstHour("09:00:00", "01:00:00"));
    }

    /** Without their ends. Leases 2 and 3 ask for the same, and really last this long. */
    private List<String> stepsBegunInTheFirstHour(String second, String third) throws IOException {
        run.trace(
                "trace.lwf",
                ReplayFolder.lease(1, "00:00:00", 2, ReplayFolder.bestEffort("00:40:00"), ""),
                ReplayFolder.lease(2, "00:10:00", 2, ReplayFolder.bestEffort("10:00:00"), second),
                ReplayFolder.lease(3, "00:25:00", 2, ReplayFolder.bestEffort("10:00:00"), third));
        run.replay("accounting.probes: schedule", "scheduling.queue-order: responsive");
        return run.table("schedule").stream()
                .skip(1)
                .map(row -> row.substring(0, row.lastIndexOf(',')))
                .filter(step -> Long.parseLong(step.substring(step.lastIndexOf(',') + 1)) < 3600)
                .sorted()
                .toList();
    }

    @Test
    void logsHaizeasLinesAndSumsUp() throws IOException {
        Terminal result = run.replay("simulation.status-message-interval: 60");

        assertThat(result.err())
                .contains("[2006-11-25 13:00:00.00] VMSCHED Started VMs for lease 1 on nodes [1]\n")
                .contains("[2006-11-25 14:00:00.00] VMSCHED Stopped VMs for lease 2 on nodes [1, 2]\n")
                .contains("Lease #2 has been scheduled.", "Lease request #3 cannot be scheduled: it needs 3 VMs")
                .contains("[2006-11-25 14:00:00.00] RM      --- Haizea status summary ---");
        assertThat(result.out())
                .contains(
                        "Replayed 3 leases on 2 hosts, over 2 h 0 min.",
                        "1 rejected, 1 done",
                        "1 lease: it needs 3 VMs");
        assertThat(run.replay("general.loglevel: STATUS").err()).doesNotContain("VMSCHED");
        assertThat(run.replay("general.loglevel: VDEBUG").err())
                .contains("Ready -> Active", "run 1768 s, suspend 32 s");
    }

    @Test
    void givesHaizeasTables() throws IOException {
        run.replay(
                "accounting.attributes: profile=a b,who==cmd()",
                "accounting.probes: ar best-effort cpu-utilization lease-extras");

        assertThat(run.table("per-run"))
                .containsExactly(
                        "profile,who,Total accepted AR,Total rejected AR,Total best-effort completed,all-best-effort,"
                                + "Mean waiting time,Mean slowdown,Mean CPU utilization",
                        "a b,'=cmd(),1,1,1,4864,0," + 4864 / 3000.0 + "," + 3300 / 7200.0);
        assertThat(run.table("per-lease").get(2)).isEqualTo("a b,'=cmd(),2,,,Done,2,1800,1800,1800,");
        assertThat(Terminal.lines("haizea-convert-data", "-t", "counter", "-c", "CPU utilization", run.data()))
                .startsWith("profile,who,time,value,average", "a b,'=cmd(),0,0.5,0.5", "a b,'=cmd(),1768,0,0.5")
                .endsWith("a b,'=cmd(),7200,0," + 3300 / 7200.0);
        assertThat(Terminal.lines("haizea-convert-data", "-l", run.data())).contains("Queue size", "Accepted AR");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            besteffort-submitted | 1,Best-effort,Active,0,,,           | 3,AR,New,7200,,,
            besteffort-done      | 1,Best-effort,Done,0,0,4864,3000    | 3,AR,New,7200,,,
            exact                | 1,Best-effort,Active,0,0,1000,1000  | 2,AR,Ready,900,,,
            """)
    void stopsWhenTold(String condition, String first, String other) throws IOException {
        run.replay("simulation.stop-when: " + condition, "simulation.stop-when-time: 00:00:16:40");

        assertThat(run.leases()).hasSize(3).contains(first, other);
    }

    @Test
    void mergesAnInjectionAndAppliesOverheads() throws IOException {
        run.trace("trace.lwf", ReplayFolder.lease(1, "00:00:00", 2, ReplayFolder.bestEffort("00:01:40"), ""));
        run.trace("more.lwf", ReplayFolder.lease(1, "00:00:00", 2, ReplayFolder.exact("00:00:00", "00:01:40"), ""));

        run.replay(
                "tracefile.injectionfile: more.lwf",
                "tracefile.add-overhead: besteffort",
                "tracefile.runtime-slowdown-overhead: 10",
                "tracefile.bootshutdown-overhead: 20",
                "tracefile.override-memory: 512",
                "simulation.resources: 2 CPU:200 Memory:1024");

        assertThat(run.leases()).containsExactly("1,Best-effort,Done,0,0,130,130", "1000001,AR,Done,0,0,100,100");
    }

    @Test
    void theSameInputGivesTheSameFileWhichSaysHowItWasMade() throws IOException, NoSuchAlgorithmException {
        run.replay();
        byte[] first = Files.readAllBytes(run.data());
        run.replay();

        byte[] hash = MessageDigest.getInstance("SHA-256")
                .digest(Files.readAllBytes(run.folder().resolve("trace.lwf")));
        assertThat(run.data()).hasBinaryContent(first);
        assertThat(run.table("options"))
                .contains("sha256.tracefile," + HexFormat.of().formatHex(hash), "scheduling.backfilling,aggressive");
    }

    @Test
    void aFailedRunLeavesEarlierResultsAndInputsAlone() throws IOException {
        run.replay();
        byte[] results = Files.readAllBytes(run.data());

        assertThat(Terminal.error("haizea", "-c", run.configuration("simulation.stop-when: exact")))
                .contains("[simulation] needs stop-when-time");
        assertThat(Terminal.error(
                        "haizea",
                        "-c",
                        run.configuration("accounting.datafile: " + run.folder().resolve("trace.lwf"))))
                .contains("which this run reads");
        assertThat(run.data()).hasBinaryContent(results);
        assertThat(run.data().getParent().toFile().list()).containsExactly("run.dat");
    }

    @Test
    void aDataFileThatIsCutAnywhereIsRefused() throws IOException {
        run.replay();
        byte[] whole = Files.readAllBytes(run.data());
        assertThat(Terminal.error("haizea-convert-data", "-t", "schedule", run.data()))
                .contains("add 'schedule'");

        for (int length = 0; length < whole.length; length += 7) {
            Files.write(run.data(), Arrays.copyOf(whole, length));

            assertThat(Terminal.error("haizea-convert-data", "-t", "leases", run.data()))
                    .containsAnyOf("cut short", "not one of our data files");
        }
    }

    @Test
    void readsTheFirstFormatOfTheDataFile() {
        Path sample = Path.of("src/test/resources/data-format-1.cbor");

        assertThat(Terminal.lines("haizea-convert-data", "-t", "leases", sample))
                .hasSize(7)
                .contains("5,Best-effort,Done,2700,2700,3900,1200,2,,");
        assertThat(Terminal.lines("haizea-convert-data", "-t", "schedule", sample))
                .contains("1,3,3,suspend,7136,7200");
        assertThat(Terminal.lines("haizea-convert-data", "-t", "per-lease", sample)
                        .get(1))
                .endsWith(",climate");
        assertThat(Terminal.lines("haizea-convert-data", "-t", "per-run", sample)
                        .get(1))
                .startsWith("6,5,1,0,");

        Map<String, Long> cpu = new HashMap<>();
        DataFileReader.read(sample, new DataVisitor() {
            @Override
            public void hosts(Nodes hosts) {
                cpu.put("site", hosts.totalCpu());
            }

            @Override
            public void vms(int lease, Nodes vms) {
                cpu.put("lease " + lease, vms.totalCpu());
            }
        });
        assertThat(cpu).containsEntry("site", 1600L).containsEntry("lease 2", 1400L);
    }

    @Test
    void annotationsMakeDeadlineLeasesThatArePricedAndUseDisks() throws IOException {
        run.trace(
                "trace.lwf",
                ReplayFolder.lease(8, "00:10:00", 2, ReplayFolder.bestEffort("01:00:00"), ""),
                ReplayFolder.lease(9, "00:20:00", 2, ReplayFolder.bestEffort("01:00:00"), ""));
        Files.writeString(run.folder().resolve("a.lwfa"), """
                <lease-annotations>
                  <lease-annotation>
                    <start><exact time="+00:10:00"/></start><deadline time="+02:00:00"/>
                    <software><disk-image id="a" size="1250"/></software>
                    <extra><attr name="simul_userrate" value="3"/></extra>
                  </lease-annotation>
                  <lease-annotation><extra><attr name="simul_userrate" value="1"/></extra></lease-annotation>
                  <lease-annotation/>
                </lease-annotations>""");

        Terminal result = run.replay(
                "tracefile.annotationfile: a.lwfa",
                "general.lease-preparation: imagetransfer",
                "deploy-imagetransfer.diskimage-reuse: image-caches",
                "deploy-imagetransfer.diskimage-cache-size: 2000",
                "scheduling.policy-pricing: constant",
                "pricing.rate: 2",
                "accounting.probes: deadline price disk-usage");

        assertThat(result.out()).contains("2 leases annotated; 1 annotation matched none");
        assertThat(run.leases())
                .containsExactly("8,Deadline,Done,600,1200,4800,3600", "9,Best-effort,Rejected by user,1200,,,");
        assertThat(run.table("per-lease")).containsExactly("lease_id,Slowdown,Price", "8,1,4");
        assertThat(run.table("per-run").get(1)).startsWith("4,0,2,0,2,4,");
        assertThat(Terminal.lines("haizea-convert-data", "-c", "Disk usage", run.data()))
                .containsExactly("time,value", "0,0", "700,2500", "4800,1250");
    }

    @Test
    void hostsHaveSpeedsAndPowerAndVmsHaveWorkAndLoad() throws IOException {
        Path site = Files.writeString(run.folder().resolve("site.xml"), """
                <site><nodes><node-set numnodes="1" speed="2000" power="1000" data-centre="a">
                <res type="CPU" amount="200"/><res type="Memory" amount="2048"/></node-set></nodes></site>""");
        Path loads = Files.writeString(run.folder().resolve("loads.txt"), "vm 100 0\n");
        Files.write(run.folder().resolve("a.lwfa"), Terminal.lines("haizea-experiment", "cpu-load", "-p", loads));
        run.trace(
                "trace.lwf",
                ReplayFolder.lease(
                        1,
                        "00:00:00",
                        1,
                        ReplayFolder.bestEffort("09:00:00") + "<extra><attr name='work' value='7200000'/></extra>",
                        ""));

        run.replay(
                "simulation.resources: file:" + site, "tracefile.annotationfile: a.lwfa", "accounting.probes: energy");

        assertThat(run.leases()).containsExactly("1,Best-effort,Done,0,0,3600,3600");
        assertThat(run.table("per-run").get(1)).startsWith("0.775,0,");
    }
}
