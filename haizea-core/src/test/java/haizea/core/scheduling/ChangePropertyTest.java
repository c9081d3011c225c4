package haizea.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.core.testing.Lab;
import haizea.core.testing.LimitAudit;
import haizea.core.testing.RandomLab;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ChangePropertyTest {

    /** The slot table throws if a plan overbooks a host, or a window. */
    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void aRefusalChangesNothingAndPromisesHoldThroughAnyChange(int seed) {
        RandomLab driver = seed % 2 == 0 ? new RandomLab(seed) : new RandomLab(seed).withAnyModule();
        Lab lab = driver.lab;
        Random random = new Random(seed * 13L);
        driver.withAnyOrder();
        if (seed % 3 > 0) {
            driver.withAnyLimits();
        }
        List<Maintenance> windows = new ArrayList<>();
        for (int round = 0; round < 80; round++) {
            driver.step();
            Scheduler scheduler = lab.scheduler();
            List<Lease> before = scheduler.unfinished();
            boolean mayDiffer = !before.isEmpty()
                    && switch (random.nextInt(7)) {
                        case 0, 1 ->
                            scheduler
                                    .change(
                                            before.get(random.nextInt(before.size()))
                                                    .id(),
                                            driver::changed)
                                    .isEmpty();
                        case 2 -> close(lab, random, round, windows);
                        case 3 ->
                            scheduler.submitAll(driver.series(), true).stream()
                                    .allMatch(lease -> lease.outcome() == null);

                        default ->
                            ask(
                                    scheduler,
                                    before.get(random.nextInt(before.size())).request());
                    };
            assertThat(mayDiffer || scheduler.unfinished().equals(before)).isTrue();
            scheduler.settle();
            for (Lease lease : scheduler.unfinished()) {
                assertThat(lease.plan())
                        .noneMatch(slot -> slot.end() > scheduler.now()
                                && windows.stream()
                                        .anyMatch(window -> window.end() > scheduler.now()
                                                && window.hits(slot)
                                                && slot.end() > slot.start()));
            }
            LimitAudit.check(lab);
        }

        for (Lease lease : lab.finish().leases.values()) {
            assertThat(lease.stage()).isEqualTo(Stage.FINISHED);
            if (lease.state() == LeaseState.DONE && lease.progress().hasRun()) {
                assertThat(lease.progress().lastEnd())
                        .isLessThanOrEqualTo(lease.request().timing().deadline());
                assertThat(lease.progress().ranSeconds())
                        .isLessThanOrEqualTo(lease.request().timing().duration());
            }
        }
    }

    private static boolean close(Lab lab, Random random, int id, List<Maintenance> windows) {
        if (!windows.isEmpty() && random.nextInt(3) == 0) {
            lab.scheduler().maintain().open(windows.remove(0).id());
            return false;
        }
        BitSet hosts = new BitSet();
        random.ints(2, 0, lab.hosts.count()).forEach(hosts::set);
        long start = lab.scheduler().now() + random.nextInt(2) * random.nextInt(2000);
        MaintenancePlanner.Result result = lab.scheduler()
                .maintain()
                .close(
                        new Maintenance(id, hosts, start, start + 1 + random.nextInt(3000), ""),
                        MaintenancePlanner.Mode.values()[random.nextInt(3)]);
        if (result.isMade()) {
            windows.add(result.maintenance());
        }
        return result.isMade();
    }

    private static boolean ask(Scheduler scheduler, LeaseRequest like) {
        Forecaster forecaster = scheduler.forecast();
        forecaster.queue(0, 100);
        forecaster.preview(List.of(like.withId(1000), like.withId(1001)));
        LeaseRequest shape = LeaseRequest.of(
                        1000,
                        Timing.reservation(0, scheduler.now(), like.timing().duration()),
                        Nodes.of(1, like.nodes().get(0)),
                        false)
                .ownedBy(like.user());
        for (Forecaster.Opening opening : forecaster.objection(shape).isPresent()
                ? List.<Forecaster.Opening>of()
                : forecaster.openings(shape, 3)) {
            for (long seconds : new long[] {like.timing().duration(), Math.min(100_000, opening.longestSeconds())}) {
                LeaseRequest offered = shape.with(Timing.reservation(0, opening.start(), seconds), shape.nodes());
                assertThat(forecaster.preview(List.of(offered)).get(0).lease().outcome())
                        .as("%s for %d s", opening, seconds)
                        .isNull();
            }
        }
        return false;
    }
}
