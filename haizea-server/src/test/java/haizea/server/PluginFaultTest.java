package haizea.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.LeaseState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginFaultTest {
    private static final String THREE_VMS = "scheduling.policy-host-selection: lab.Faulty$ThreeVms";

    private Path folder;
    private TestServer server;

    @BeforeEach
    void prepare(@TempDir Path temporary) {
        folder = temporary;
        server = new TestServer(folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private LeaseState state(int id) throws IOException {
        return server.lease(id).state();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLeaseThatAPluginFailsOnIsSetAsideInATickOrAtAStart(boolean restart) throws IOException {
        server.start(THREE_VMS).submit(3, "+00:01:00", "00:10:00");
        server.submit(1, "+00:01:00", "00:10:00");

        if (restart) {
            server.close();
            server.setClock(90).start(THREE_VMS);
        } else {
            server.runUntil(90);
        }

        assertThat(List.of(state(1), state(2))).containsExactly(LeaseState.FAIL, LeaseState.ACTIVE);
        assertThat(server.log.toString())
                .contains("rank failed at Faulty.java:", "Lease #1 has failed")
                .doesNotContain("is off");
        assertThat(server.start().lease(1).decision().reason())
                .isEqualTo("it was set aside, because the plug-in lab.Faulty$ThreeVms failed on it");
    }

    @Test
    void aPluginThatFailsOnASecondLeaseGoesInstead() throws IOException {
        server.start(THREE_VMS).submit(3, "+00:01:00", "00:01:00");
        server.submit(3, "+00:03:00", "00:10:00");

        server.stallUntil(200);

        assertThat(List.of(state(1), state(2))).containsExactly(LeaseState.DONE, LeaseState.ACTIVE);
        assertThat(server.log.toString()).contains("lab.Faulty$ThreeVms is off until a restart");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "policy-host-selection: lab.Faulty$MovesNothing",
                "queue-order: lab.Faulty$OnStage(stage=STOPPING)"
            })
    void noPluginCostsALeaseThatHasBegun(String option) throws IOException {
        server.start("scheduling." + option, "scheduling.migration: yes").submit(1, "now", "01:00:00");

        assertThat(server.runUntil(4000).lease(1).state()).isEqualTo(LeaseState.DONE);
        assertThat(server.log.toString()).contains("is off until a restart, and the default takes its place");
    }

    @Test
    void aPluginThatFailsOnAStoredLeaseDoesNotStopTheStart() throws IOException {
        server.start().submit(1, "now", "01:00:00");

        server.start("scheduling.queue-order: lab.Faulty$OnStage(stage=RUNNING)");

        assertThat(state(1)).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void noPluginKeepsALeaseFromBeingCancelled() throws IOException {
        server.start("scheduling.queue-order: lab.Faulty$OnStage(stage=FINISHED)")
                .submit(1, "+01:00:00", "01:00:00");

        server.call("cancel_lease", 1);

        assertThat(state(1)).isEqualTo(LeaseState.CANCELLED);
    }

    @Test
    void aNewLeaseThatAPluginFailsOnIsRefusedAndThePluginStays() throws IOException {
        server.start("scheduling.queue-order: lab.Faulty$OnStage(stage=RUNNING)");

        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> server.submit(1, "", "01:00:00")).hasMessageContaining("nothing was changed");
        }

        assertThat(server.ids("get_leases")).isEmpty();
        assertThat(server.log.toString()).doesNotContain("is off");
    }

    @Test
    void withoutItsAdmissionPolicyTheServerKeepsItsLeasesAndTakesNoMore() throws IOException {
        Path file = Files.createFile(folder.resolve("rules"));
        server.start("scheduling.policy-admission: lab.Faulty$NeedsFile(file=" + file + ")")
                .submit(1, "now", "01:00:00");
        Files.delete(file);

        assertThatThrownBy(() -> server.submit(3, "now", "01:00:00")).hasMessageContaining("nothing was changed");

        assertThat(server.submit(1, "now", "01:00:00").decision().reason())
                .contains("a plug-in of the server has failed");
        assertThat(state(1)).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void neitherAnInterruptNorAHugeAllocationInAPluginEndsTheServer() throws IOException {
        server.start("scheduling.policy-admission: lab.Faulty$Careless").submit(1, "now", "01:00:00");
        assertThatThrownBy(() -> server.submit(3, "now", "01:00:00")).hasMessageContaining("nothing was changed");
        assertThat(server.submit(1, "now", "01:00:00").state()).isEqualTo(LeaseState.ACTIVE);
    }
}
