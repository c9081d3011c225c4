package haizea.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.LeaseState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RpcTest {
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = new TestServer(folder).start("server.max-vms-per-lease: 10", "server.max-leases: 600");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aLeaseIsSentAsHaizeasClientExpects() throws IOException {
        server.call(
                "create_lease",
                TestServer.xml(2, "+01:00:00", "30:00:00").replace("<lease ", "<lease user='señor😀&lt;b&gt;' "));

        assertThat(server.call("get_leases"))
                .isEqualTo(List.of(
                        "<lease id=\"1\" preemptible=\"False\" state=\"7\" submit-time=\"2027-03-01 10:00:00.00\""
                                + " owner=\"se&#241;or&#128512;&lt;b&gt;\"><nodes><node-set numnodes=\"2\"><res amount=\"100\" type=\"CPU\"/>"
                                + "<res amount=\"1024\" type=\"Memory\"/></node-set></nodes>"
                                + "<start><exact time=\"2027-03-01 11:00:00.00\"/></start><duration time=\"1:06:00:00.00\"/>"
                                + "<software><none/></software><decision start=\"2027-03-01T11:00:00+01:00\""
                                + " end=\"2027-03-02T17:00:00+01:00\" hosts=\"1-2\"/></lease>"));
        assertThat(((List<?>) server.call("get_hosts")).get(3))
                .isEqualTo(Map.of("id", 4L, "hostname", "simul-4", "cpu", 100L, "mem", 1024L));
    }

    @Test
    void leasesStartAndEndWithTheClockAndCanBeFoundAfterwards() throws IOException {
        server.submit(4, "now", "00:01:00");
        server.submit(4, "", "00:10:00");
        server.submit(4, "", "00:10:00");
        assertThat(server.submit(1, "now", "00:01:00").decision().reason())
                .contains("room for 0 of 1 VMs", "fit from 2027-03-01T10:11:00+01:00");
        assertThat(server.ids("get_queue")).containsExactly(3);

        server.runUntil(100).call("notify_event", 2, 1, 0);

        assertThat(server.ids("get_leases")).containsExactly(3);
        assertThat(server.lease(2).decision())
                .isEqualTo(new ReportedLease.Decision(
                        "2027-03-01T10:01:00+01:00", "2027-03-01T10:01:40+01:00", "", "", ""));
        assertThat(server.call("cancel_lease", 3)).isEqualTo(0L);
        assertThat(server.lease(3).state()).isEqualTo(LeaseState.CANCELLED);
        assertThat(server.log.toString())
                .contains("[2027-03-01 10:01:00.00] VMSCHED Started VMs for lease 2 on nodes [1, 2, 3, 4]");
    }

    @Test
    void eachMistakeIsAFaultThatNamesItAndUsesNoId() throws IOException {
        server.submit(9, "", "00:10:00");

        assertThatThrownBy(() -> server.call("cancel_lease", 7)).hasMessage("there is no lease 7");
        assertThatThrownBy(() -> server.call("cancel_lease", 1))
                .hasMessage("lease 1 cannot be cancelled: it is Rejected");
        assertThatThrownBy(() -> server.call("get_lease", "1")).hasMessage("get_lease takes a lease id, as an integer");
        assertThatThrownBy(() -> server.call("reboot")).hasMessage("there is no method 'reboot'");
        assertThatThrownBy(() -> server.call("create_lease", "<lease>")).hasMessageContaining("broken XML");
        assertThatThrownBy(() -> server.submit(-1, "", "00:10:00")).hasMessageContaining("numnodes='-1'");
        assertThatThrownBy(() -> server.submit(11, "", "00:10:00")).hasMessage("the lease has 11 VMs; the limit is 10");
        assertThatThrownBy(() -> server.submit(1, "2027-10-31 02:30:00", "00:10:00"))
                .hasMessageContaining("ambiguous");
        assertThat(server.submit(1, "", "00:10:00").id()).isEqualTo(2);
    }

    @Test
    void aLongListComesWholeAndTheNumberOfLeasesIsLimited() throws IOException {
        for (int i = 0; i < 600; i++) {
            server.call("create_lease", TestServer.xml(4, "", "01:00:00"));
        }

        assertThat(server.ids("get_leases"))
                .isEqualTo(IntStream.rangeClosed(1, 600).boxed().toList());
        assertThatThrownBy(() -> server.submit(1, "", "00:10:00"))
                .hasMessageContaining("limit of 600 unfinished leases");
    }

    @Test
    void theLiveServerMigratesAndMeetsFailuresToo(@TempDir Path folder) throws IOException {
        String host = "<res type='CPU' amount='200'/><res type='Memory' amount='2048'/></node-set>";
        Path site = Files.writeString(
                folder.resolve("site.xml"),
                "<site><nodes><node-set numnodes='2'>" + host + "<node-set numnodes='1' failure-rate='60'>" + host
                        + "</nodes></site>");
        server.start(
                        "simulation.resources: file:" + site,
                        "scheduling.policy-host-selection: genetic",
                        "simulation.repair-time: 9000")
                .runUntil(900);
        for (int load : new int[] {90, 10, 10, 10}) {
            server.call(
                    "create_lease",
                    TestServer.xml(1, "now", "09:00:00")
                            .replace(
                                    "</lease>", "<extra><attr name='cpu-load' value='" + load + "'/></extra></lease>"));
        }
        server.call("cancel_lease", 2);
        server.call("cancel_lease", 3);

        server.runUntil(1500);

        assertThat(server.log.toString()).contains("Node 3 has failed.", "live to node 2");
        assertThat(server.lease(1).decision().hosts())
                .isNotEqualTo(server.lease(4).decision().hosts());
    }

    @Test
    void aUserCannotSteerPricesWithTheSimulatorsExtra() throws IOException {
        server.start("scheduling.policy-pricing: adaptive", "pricing.rate: 10");
        String stingy = TestServer.xml(1, "", "01:00:00")
                .replace("</lease>", "<extra><attr name='simul_userrate' value='0'/></extra></lease>");

        assertThat(server.lease((Long) server.call("create_lease", stingy)).state())
                .isEqualTo(LeaseState.ACTIVE);
        assertThat(server.submit(1, "", "01:00:00").decision().price()).isEqualTo("10");
    }
}
