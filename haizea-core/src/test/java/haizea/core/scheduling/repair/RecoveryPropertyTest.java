package haizea.core.scheduling.repair;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Scheduler;
import haizea.core.testing.Lab;
import haizea.core.testing.RandomLab;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecoveryPropertyTest {

    private static RandomLab busy(int seed) {
        RandomLab random = new RandomLab(seed);
        for (int i = 0; i < 40; i++) {
            random.step();
        }
        return random;
    }

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void aRestartAtOnceChangesNothing(int seed) {
        Lab lab = busy(seed).lab;
        Scheduler restarted = new Scheduler(
                new Site(lab.hosts), lab.settings(), lab.scheduler().now(), (before, after, now) -> {
                    throw new AssertionError(before + " became " + after);
                });

        assertThat(restarted.restore(
                        lab.scheduler().unfinished(), lab.scheduler().now()))
                .isEmpty();
        assertThat(restarted.unfinished()).isEqualTo(lab.scheduler().unfinished());
        assertThat(restarted.queue()).isEqualTo(lab.scheduler().queue());
    }

    /** The slot table would throw on an overbooking, so it is enough that every lease gets to an end. */
    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void afterAnyOutageOrChangeOfSiteEveryLeaseEndsOrIsReported(int seed) {
        Lab lab = busy(seed).lab;
        boolean sameSite = seed % 2 == 0;
        Nodes hosts = sameSite ? lab.hosts : new RandomLab(seed + 1).lab.hosts;
        long now = lab.scheduler().now() + new Random(seed * 31L).nextInt(-1000, 2000);
        Map<Integer, Lease> latest = new HashMap<>();
        Scheduler restarted = new Scheduler(
                new Site(hosts), lab.settings(), now, (before, after, time) -> latest.put(after.id(), after));

        Map<Integer, String> report =
                restarted.restore(lab.scheduler().unfinished(), lab.scheduler().now());
        restarted.settle();
        restarted.advanceTo(now + 10_000_000);

        assertThat(restarted.unfinished()).isEmpty();
        for (Lease stored : lab.scheduler().unfinished()) {
            Lease ended = latest.get(stored.id());
            boolean promised = stored.type() != LeaseType.BEST_EFFORT && stored.stage() == Stage.PLANNED;
            assertThat(ended.state() == LeaseState.FAIL)
                    .isEqualTo(report.getOrDefault(stored.id(), "").startsWith("has failed"));
            if (ended.state() == LeaseState.DONE
                    && !report.containsKey(stored.id())
                    && stored.stage() != Stage.STOPPING) {
                assertThat(ended.progress().ranSeconds())
                        .isEqualTo(stored.request().timing().duration());
            }
            if (sameSite
                    && promised
                    && stored.slot().start() >= Math.max(now, lab.scheduler().now())
                    && stored.type() != LeaseType.DEADLINE) {
                assertThat(ended.progress().firstStart())
                        .isEqualTo(stored.slot().start());
            }
        }
    }
}
