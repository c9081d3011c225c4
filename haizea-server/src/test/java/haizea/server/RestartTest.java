package haizea.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.config.options.PlacementOptions;
import haizea.core.lease.LeaseState;
import haizea.formats.data.DataFileReader;
import haizea.formats.data.DataVisitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest {
    private Path folder;
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        server = new TestServer(folder).start();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private List<LeaseState> states(int count) throws IOException {
        List<LeaseState> states = new ArrayList<>();
        for (int id = 1; id <= count; id++) {
            states.add(server.lease(id).state());
        }
        return states;
    }

    @Test
    void everythingStandsAndIdsGoOn() throws IOException {
        Path haizeasOwn = Files.writeString(folder.resolve("leases.dat"), "a Python shelf");
        server.submit(4, "", "02:00:00");
        server.submit(4, "+01:00:00", "01:00:00");
        for (int vms : new int[] {3, 1, 2, 9}) {
            server.submit(vms, "", "05:00:00");
        }
        Object leases = server.call("get_leases");

        server.close();
        server.setClock(20).start();

        assertThat(server.call("get_leases")).isEqualTo(leases);
        assertThat(server.ids("get_queue")).containsExactly(4, 5);
        assertThat(server.submit(1, "+01:30:00", "00:01:00"))
                .extracting(ReportedLease::id, ReportedLease::state)
                .containsExactly(7, LeaseState.REJECTED);
        assertThat(haizeasOwn).hasContent("a Python shelf");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatFellDueInAnOutageOrAStepForwardIsSettled(boolean restart) throws IOException {
        server.submit(4, "now", "00:10:00");
        server.submit(4, "+00:10:00", "00:10:00");
        server.submit(3, "+00:20:00", "01:00:00");
        server.submit(1, "", "02:00:00");

        if (restart) {
            server.close();
            server.setClock(1800).start();
        } else {
            server.setClock(1800);
        }

        assertThat(states(4)).containsExactly(LeaseState.DONE, LeaseState.FAIL, LeaseState.ACTIVE, LeaseState.ACTIVE);
        assertThat(server.lease(2).decision().reason()).isEqualTo("its time passed while the server was down");
        assertThat(server.lease(3).decision().end()).isEqualTo("2027-03-01T11:20:00+01:00");
        assertThat(server.lease(4).decision().end()).isEqualTo("2027-03-01T12:30:00+01:00");
        assertThat(server.log.toString()).contains("Lease #3 starts 600 s late");
    }

    @Test
    void aBusyEngineIsNoOutage() throws IOException {
        server.submit(4, "+00:01:00", "00:01:00");
        server.submit(4, "+00:03:00", "00:10:00");

        server.stallUntil(300);

        assertThat(states(2)).containsExactly(LeaseState.DONE, LeaseState.ACTIVE);
        assertThat(server.log.toString()).doesNotContain("jumped", " s late");
    }

    @ParameterizedTest
    @EnumSource(PlacementOptions.HostPolicy.class)
    void aReservationThatStartsLateKeepsItsEnd(PlacementOptions.HostPolicy module) throws IOException {
        String option = "scheduling.policy-host-selection: "
                + module.name().toLowerCase(Locale.ROOT).replace('_', '-');
        String end = server.start(option)
                .submit(2, "+00:01:00", "00:10:00")
                .decision()
                .end();
        server.close();

        server.setClock(300).start(option);

        assertThat(states(1)).containsExactly(LeaseState.ACTIVE);
        assertThat(server.lease(1).decision().end()).isEqualTo(end);
    }

    @Test
    void afterAStepBackRunningLeasesKeepTheirLengthAndReservationsTheirTime() throws IOException {
        server.submit(4, "now", "00:10:00");
        server.submit(4, "+01:00:00", "00:10:00");

        server.runUntil(100).setClock(100 - 3600);

        assertThat(server.lease(1).decision().end()).isEqualTo("2027-03-01T09:10:00+01:00");
        assertThat(server.lease(2).decision().start()).isEqualTo("2027-03-01T11:00:00+01:00");
        assertThat(server.submit(4, "2027-03-01 09:10:00", "00:10:00").state()).isEqualTo(LeaseState.READY);
        assertThat(server.runUntil(600 - 3600).lease(3).state()).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void aSmallerSiteKeepsThePromisesThatStillFitAndReportsTheRest() throws IOException {
        server.submit(2, "+01:00:00", "01:00:00");
        server.submit(1, "+01:00:00", "01:00:00");
        server.submit(1, "+01:00:00", "01:00:00");
        server.submit(4, "+05:00:00", "01:00:00");
        server.submit(2, "+09:00:00", "01:00:00");
        server.submit(2, "+09:00:00", "01:00:00");
        server.call("cancel_lease", 5);

        assertThatThrownBy(() -> server.start("simulation.resources: 4 CPU:100 Mem:1024"))
                .hasMessageContaining("no host has any Memory");
        server.start("simulation.resources: 3 CPU:100 Memory:1024");

        assertThat(states(6))
                .containsExactly(
                        LeaseState.READY,
                        LeaseState.READY,
                        LeaseState.FAIL,
                        LeaseState.FAIL,
                        LeaseState.CANCELLED,
                        LeaseState.READY);
        assertThat(server.lease(6).decision().hosts()).isEqualTo("1-2");
        assertThat(server.log.toString())
                .contains("Lease #3 has failed: the site has changed, and has no room for it at its time")
                .contains("Lease #4 has failed: the site has changed: it needs 4 VMs")
                .contains("Lease #6 moves to other hosts", "warning: 2 leases failed");
    }

    @Test
    void aReplanIsStoredWithItsTransfersAndAMissedSlotIsPlannedAgain() throws IOException {
        server.start("general.lease-preparation: imagetransfer");
        String image = "<software><disk-image id='a' size='1250'/></software></lease>";
        for (String deadline : List.of("+09:00:00", "+02:00:00")) {
            server.call(
                    "create_lease",
                    TestServer.xml(4, "+01:00:00", "01:00:00")
                            .replace("</lease>", "<deadline time='" + deadline + "'/>" + image));
        }
        server.call(
                "create_lease",
                TestServer.xml(1, "+04:00:00", "01:00:00").replace("</lease>", image.replace("'a'", "'b'")));
        Object leases = server.call("get_leases");

        assertThat(server.start("general.lease-preparation: imagetransfer").call("get_leases"))
                .isEqualTo(leases);
        assertThat(server.lease(1).decision().start()).isEqualTo("2027-03-01T12:00:00+01:00");

        server.close();
        server.setClock(4 * 3600 - 30).start("general.lease-preparation: imagetransfer");

        assertThat(states(3)).containsExactly(LeaseState.SCHEDULED, LeaseState.FAIL, LeaseState.PREPARING);
        assertThat(server.lease(3).decision().start()).isEqualTo("2027-03-01T14:01:10+01:00");
    }

    @Test
    void theAccountsAreSavedAtAStop() throws IOException {
        Path data = folder.resolve("server.dat");
        server.submit(2, "now", "00:01:00");
        server.start("accounting.datafile: " + data).runUntil(120).close();
        Map<String, Double> figures = new HashMap<>();

        DataFileReader.read(data, new DataVisitor() {
            @Override
            public void runFigure(String name, double value) {
                figures.put(name, value);
            }
        });

        assertThat(figures).containsEntry("Total completed leases", 1.0).containsEntry("Mean CPU utilization", 0.25);
    }
}
