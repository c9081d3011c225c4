package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.policy.FairShare;
import haizea.core.policy.Limits;
import haizea.core.policy.QueueOrder;
import haizea.core.policy.Responsive;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ChangePropertyTest {
    static IntStream seeds() {
        return SchedulerPropertyTest.seeds();
    }

    /** The slot table throws if a plan overbooks a host, or a window. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aRefusalChangesNothingAndPromisesHoldThroughAnyChange(int seed) {
        RandomLab driver = seed % 2 == 0 ? new RandomLab(seed) : new RandomLab(seed).withAnyModule();
        Lab lab = driver.lab;
        Random random = new Random(seed * 13L);
        lab.order = site -> List.of(
                        QueueOrder.FCFS,
                        new FairShare(site, 1000),
                        new Responsive(site, new QueueOrder.Trials(100, 20)))
                .get(seed / 3 % 3);
        lab.limits = seed % 3 > 0 ? Limits.NONE : user -> Lab.allowance("all", 6, NEVER);
        List<Maintenance> windows = new ArrayList<>();
        for (int round = 0; round < 80; round++) {
            driver.step();
            Scheduler scheduler = lab.scheduler();
            List<Lease> before = scheduler.unfinished();
            boolean mayDiffer = !before.isEmpty()
                    && switch (random.nextInt(6)) {
                        case 0, 1 ->
                            scheduler
                                    .change(
                                            before.get(random.nextInt(before.size()))
                                                    .id(),
                                            request -> changed(request, random))
                                    .isEmpty();
                        case 2 -> close(lab, random, round, windows);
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
            int running = scheduler.unfinished().stream()
                    .filter(lease -> lease.stage() == Stage.RUNNING)
                    .mapToInt(lease -> lease.request().nodes().count())
                    .sum();
            assertThat(lab.limits == Limits.NONE || running <= 6).isTrue();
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

    private static LeaseRequest changed(LeaseRequest request, Random random) {
        Timing was = request.timing();
        return switch (random.nextInt(3)) {
            case 0 -> request.with(was.lasting(1 + random.nextLong(2 * was.duration())), request.nodes());
            case 1 ->
                request.with(
                        new Timing(
                                was.type(),
                                was.submit(),
                                was.start()
                                        + (was.type() == LeaseType.ADVANCE_RESERVATION ? random.nextInt(-200, 900) : 0),
                                was.duration(),
                                was.deadline() == NEVER ? NEVER : was.deadline() + random.nextInt(-900, 900)),
                        request.nodes());
            default ->
                request.nodes().sets().size() > 1
                        ? request
                        : request.with(
                                was,
                                Nodes.of(1 + random.nextInt(5), request.nodes().get(0)));
        };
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
                false);
        for (Forecaster.Opening opening : forecaster.objection(shape).isPresent()
                ? List.<Forecaster.Opening>of()
                : forecaster.openings(shape, 3)) {
            Lease tried = forecaster
                    .preview(List.of(shape.with(
                            Timing.reservation(0, opening.start(), like.timing().duration()), shape.nodes())))
                    .get(0)
                    .lease();
            assertThat(tried.outcome() == null || tried.outcome().reason().contains("at once"))
                    .as("%s: %s", opening, tried.outcome())
                    .isTrue();
        }
        return false;
    }
}
