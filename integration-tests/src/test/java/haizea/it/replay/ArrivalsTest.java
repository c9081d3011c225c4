package haizea.it.replay;

import static haizea.it.support.ReplayFolder.bestEffort;
import static haizea.it.support.ReplayFolder.exact;
import static haizea.it.support.ReplayFolder.lease;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.ReplayFolder;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrivalsTest {
    private ReplayFolder run;

    /** An hour of work on two hosts in two hours: a load of 25%. The last lease fits no site of this size. */
    @BeforeEach
    void writeTrace(@TempDir Path folder) throws IOException {
        run = new ReplayFolder(folder);
        run.trace(
                "trace.lwf",
                lease(1, "00:00:00", 1, bestEffort("05:00:00"), "00:40:00"),
                lease(2, "02:00:00", 2, exact("02:30:00", "00:10:00"), ""),
                lease(3, "01:00:00", 3, bestEffort("09:00:00"), ""));
    }

    @Test
    void anOfferedLoadScalesArrivalsAndKeepsEachLeasesNotice() throws IOException {
        for (String load : List.of("0.5", "50%", "50 %")) {
            assertThat(run.replay("tracefile.offered-load: " + load).out())
                    .contains("its own load is 25%; arrival times were multiplied by 0.5");
            assertThat(run.leases())
                    .containsExactly(
                            "1,Best-effort,Done,0,0,2400,2400",
                            "2,AR,Done,3600,5400,6000,600",
                            "3,Best-effort,Rejected,1800,,,");
        }
    }

    @Test
    void aLoadThatCannotBeMetIsRefused() throws IOException {
        assertThat(Terminal.error("haizea", "-c", run.configuration("tracefile.offered-load: 80")))
                .contains("offered-load is '80': expected a share such as 0.8 or 80%");
        run.trace("trace.lwf", lease(1, "01:00:00", 1, bestEffort("05:00:00"), ""));
        assertThat(Terminal.error("haizea", "-c", run.configuration("tracefile.offered-load: 0.8")))
                .contains("run.conf:", "arrive at different times");
    }

    @Test
    void jitterStaysInItsBoundAndFollowsItsSeed() throws IOException {
        List<String> first = jittered(1);

        assertThat(jittered(1)).isEqualTo(first);
        assertThat(jittered(2)).isNotEqualTo(first);
        String[] reservation = first.get(1).split(",");
        assertThat(Long.parseLong(reservation[3])).isBetween(7200L, 7800L);
        assertThat(Long.parseLong(reservation[4])).isEqualTo(Long.parseLong(reservation[3]) + 1800);
    }

    private List<String> jittered(int seed) throws IOException {
        run.replay("tracefile.arrival-jitter: 600", "tracefile.arrival-seed: " + seed);
        return run.leases();
    }
}
