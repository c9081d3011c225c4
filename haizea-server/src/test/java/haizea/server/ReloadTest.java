package haizea.server;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.LeaseState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadTest {
    private Path file;
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = new TestServer(folder).start();
        file = folder.resolve("server.conf");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private void reloadWith(String more) throws IOException {
        String usual = Files.readString(file);
        Files.writeString(file, usual + more);
        server.reload();
        Files.writeString(file, usual);
    }

    private ReportedLease submit(String user, int vms, String start) throws IOException {
        return server.lease((Long) server.call(
                "create_lease",
                TestServer.xml(vms, start, "01:00:00").replace("<lease ", "<lease user='" + user + "' ")));
    }

    @Test
    void aNewGroupCountsTheLeasesThatItsMembersHaveAndALiftedLimitFreesTheQueue() throws IOException {
        submit("ann", 2, "now");

        reloadWith("[limits group lab]\nmembers: ann, bob\nmax-vms: 2");

        assertThat(submit("bob", 1, "now").decision().reason()).isEqualTo("group lab may have 2 VMs at once");
        assertThat(submit("bob", 1, "").state()).isEqualTo(LeaseState.QUEUED);
        assertThat(server.log.toString()).contains("Reloaded " + file + "\n");

        reloadWith("");

        assertThat(server.runUntil(1).lease(3).state()).isEqualTo(LeaseState.ACTIVE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[limits]\nmax-vms: many", "[limits]\nmembers: ann", "[scheduling]\nbackfilling: maybe"})
    void aBadFileLeavesTheOldLimits(String mistake) throws IOException {
        reloadWith("[limits]\nmax-vms: 1");

        reloadWith(mistake);

        assertThat(server.log.toString()).containsPattern("the old settings stay: .*server.conf:\\d+: ");
        assertThat(submit("ann", 2, "now").state()).isEqualTo(LeaseState.REJECTED);
    }

    @Test
    void reloadedLimitsOutlastANewSchedulerAndOtherOptionsWaitForARestart() throws IOException {
        reloadWith("[limits]\nmax-vms: 1\n[scheduling]\nbackfilling: conservative");

        server.setClock(3600);

        assertThat(submit("ann", 2, "now").state()).isEqualTo(LeaseState.REJECTED);
        assertThat(server.log.toString()).contains("a restart is needed for scheduling.backfilling\n");
    }

    @Test
    void anEmptiedFileLeavesTheOldLimits() throws IOException {
        reloadWith("[limits]\nmax-vms: 1");
        Files.writeString(file, "");
        server.reload();
        assertThat(server.log.toString()).contains("the old settings stay");
        assertThat(submit("ann", 2, "now").state()).isEqualTo(LeaseState.REJECTED);
    }

    @Test
    void aLimitOnAResourceThatNoHostHasIsNamedAtTheStart() throws IOException {
        server.start("limits.max-resources: Memroy:4096 cpu:100 GPU:2");
        assertThat(server.log.toString())
                .containsPattern("server.conf:\\d+: max-resources limits 'Memroy', which no host has")
                .doesNotContain("'cpu'", "'GPU'");
    }
}
