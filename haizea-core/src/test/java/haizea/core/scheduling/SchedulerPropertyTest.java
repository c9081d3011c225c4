package haizea.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.accounting.Phase;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.policy.Preemption;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.testing.Audit;
import haizea.core.testing.Lab;
import haizea.core.testing.RandomLab;
import haizea.slottable.SlotTable;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SchedulerPropertyTest {

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void randomWorkloadsKeepEveryPromise(int seed) {
        RandomLab random = new RandomLab(seed);

        new Audit(random.play(100), random.endedEarly).check();
        assertThat(new RandomLab(seed).play(100).steps).isEqualTo(random.lab.steps);
    }

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void withoutPreemptionNoReservationEverMovesLater(int seed) {
        RandomLab random = new RandomLab(seed);
        random.lab.preemption = Preemption.NONE;
        random.lab.watchers.add(new Probe() {
            @Override
            public void leaseChanged(Lease before, Lease after, long now) {
                if (before.stage() == Stage.PLANNED && after.outcome() == null && after.type() != LeaseType.DEADLINE) {
                    assertThat(after.slot().start())
                            .isLessThanOrEqualTo(before.slot().start());
                }
            }
        });

        assertThat(random.play(100).scheduler().unfinished()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void noPlacementModuleBreaksAPromise(int seed) {
        RandomLab random = new RandomLab(seed).withAnyModule();

        new Audit(random.play(100), random.endedEarly).check();
        assertThat(new RandomLab(seed).withAnyModule().play(100).steps).isEqualTo(random.lab.steps);
    }

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void nothingRunsOnAFailedHostAndEveryLeaseGetsAnEnd(int seed) {
        RandomLab random = new RandomLab(seed).withAnyModule();
        Lab lab = random.lab;
        BitSet down = new BitSet();
        Random faults = new Random(seed * 31L);
        for (int i = 0; i < 100; i++) {
            random.step();
            int host = faults.nextInt(lab.hosts.count());
            down.set(host, faults.nextInt(4) == 0);
            lab.scheduler().reportHost(host, !down.get(host));
            lab.scheduler().settle();

            assertThat(lab.scheduler().unfinished())
                    .filteredOn(lease -> lease.stage().occupiesHosts())
                    .allMatch(lease -> IntStream.of(lease.slot().placement().hostOfEachVm())
                            .noneMatch(down::get));
            assertThat(lab.scheduler().queue()).allMatch(lease -> lease.type() == LeaseType.BEST_EFFORT);
        }
        down.stream().forEach(host -> lab.scheduler().reportHost(host, true));
        lab.scheduler().settle();

        assertThat(lab.finish().scheduler().unfinished()).isEmpty();
        assertThat(lab.leases.values())
                .noneMatch(lease -> lease.state() == LeaseState.FAIL && lease.type() == LeaseType.BEST_EFFORT);
    }

    /** Backfilling skips leases by shapes and gaps. A search that skips nothing must find nobody left to start. */
    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void shortcutsLeaveNoLeaseWaitingThatCouldStart(int seed) {
        RandomLab random = new RandomLab(seed);
        random.lab.reservations = 1 + seed % 2;
        random.lab.images = ImageSettings.UNMANAGED;
        Site site = new Site(random.lab.hosts);
        SchedulerSettings settings = random.lab.settings();

        for (int i = 0; i < 60; i++) {
            random.step();
            Scheduler scheduler = random.lab.scheduler();
            SiteModel model = SiteModel.of(site, settings, scheduler.now());
            SlotTable table = model.table();
            scheduler
                    .unfinished()
                    .forEach(lease -> lease.plan().forEach(slot -> table.reserve(slot.placement(), slot.held())));
            SlotPlanner planner = model.planner();

            // Whether other leases fit also depends on which hosts are picked, which changes as the queue is served.
            assertThat(scheduler.queue())
                    .filteredOn(lease -> lease.request().nodes().sets().size() == 1 && !lease.isSuspended())
                    .filteredOn(lease -> lease.request().nodes().count() == 1 || !settings.maySuspend(lease.request()))
                    .allMatch(lease -> planner.earliest(lease, scheduler.now(), scheduler.now(), true) == null);
            assertThat(scheduler.queue())
                    .filteredOn(lease -> lease.isSuspended()
                            && (!planner.mayGoAnywhere(lease)
                                    || lease.request().nodes().count() == 1))
                    .allMatch(lease -> planner.earliest(lease, scheduler.now(), scheduler.now(), true) == null);
        }
    }

    @Test
    void theWorkloadsReachEveryPhase() {
        Set<Phase> seen = EnumSet.noneOf(Phase.class);
        IntStream.range(0, 100)
                .forEach(seed ->
                        new RandomLab(seed).withAnyModule().play(100).steps.forEach(step -> seen.add(step.phase())));

        assertThat(seen).containsExactly(Phase.values());
    }
}
