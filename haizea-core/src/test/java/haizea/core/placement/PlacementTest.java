package haizea.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LoadLimit;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.testing.Lab;
import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final Capacity HOST = Capacity.of(400, 4096);

    private final Lab lab = new Lab();

    private static int[] hosts(Lease lease) {
        return lease.slot().placement().hostOfEachVm();
    }

    private void useThreshold(double lower) {
        lab.hosts = Nodes.of(3, HOST);
        lab.limit = new LoadLimit(0.8, 0.5);
        lab.hostSelection = new Threshold(lab.limit, lower);
    }

    @Test
    void theThresholdIsNeverPassedButByAVmAloneOrALeaseThatCouldNotRunOtherwise() {
        useThreshold(0);

        assertThat(hosts(lab.bestEffort(4, 100))).containsExactly(0, 0, 0, 1);
        assertThat(hosts(lab.submit(Timing.immediate(0, 100), Nodes.of(1, Capacity.of(400, 3500)), false)))
                .containsExactly(2);
        assertThat(lab.bestEffort(3, 100).slot().start()).isEqualTo(100);
        assertThat(lab.finish().bestEffort(12, 100).state()).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void aLightHostIsDrainedByALiveMigrationThatHoldsBothHosts() {
        useThreshold(0.3);
        lab.bestEffort(1, 100);
        lab.bestEffort(2, 9000);
        lab.bestEffort(1, 9000);
        lab.at(310);

        assertThat(hosts(lab.submit(Timing.immediate(310, 10), Nodes.of(1, Lab.VM), false)))
                .containsExactly(1);
        assertThat(lab.story(3)).containsExactly("run 0-382", "live-migrate 300-382", "run 382-9000");
    }

    @Test
    void aVmDoesNotGoStraightBack() {
        lab.hosts = Nodes.of(2, HOST);
        lab.hostSelection = new PlacementModule() {
            @Override
            public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {}

            @Override
            public boolean movesVms() {
                return true;
            }

            @Override
            public List<Move> rebalance(List<List<SiteLoad.Vm>> vmsByHost, SiteLoad load) {
                return List.of(new Move(1, 0, vmsByHost.get(0).size()));
            }
        };
        lab.bestEffort(1, 4000);

        assertThat(lab.story(1))
                .filteredOn(step -> step.startsWith("live"))
                .containsExactly("live-migrate 300-382", "live-migrate 3000-3082");
    }

    @Test
    void theMovesThatWaitForVmsWhichAreGoneAreDropped() {
        lab.hosts = Nodes.of(2, HOST);
        lab.hostSelection = new PlacementModule() {
            @Override
            public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {}

            @Override
            public boolean movesVms() {
                return true;
            }

            @Override
            public List<Move> rebalance(List<List<SiteLoad.Vm>> vmsByHost, SiteLoad load) {
                return vmsByHost.get(0).stream()
                        .map(vm -> new Move(vm.lease(), vm.number(), 1))
                        .toList();
            }
        };
        lab.bestEffort(1, 9000);
        lab.bestEffort(3, 9000);

        lab.at(310).scheduler().change(2, request -> request.with(request.timing(), Nodes.of(1, Lab.VM)));

        assertThat(hosts(lab.at(320).at(500).leases.get(2))).containsExactly(1);
        assertThat(lab.scheduler().correct().leaveOn(2, 2, 0)).isFalse();
    }

    @Test
    void aReservationGetsTheHostThatIsLightestWhenItStarts() {
        lab.hosts = Nodes.of(2, HOST);
        lab.hostSelection = Baselines.leastLoaded();
        assertThat(hosts(lab.reserve(1, 500, 100))).containsExactly(0);
        lab.bestEffort(2, 1000);

        lab.scheduler().reportLoad(2, new double[] {90, 10});

        assertThat(hosts(lab.at(500).leases.get(1))).containsExactly(1);
    }

    @Test
    void aVmsLoadIsItsMeanOverTheWindowOrElseItsRequest() {
        SiteLoad load = new SiteLoad(new Site(lab.hosts), 900);
        Lease running = lab.bestEffort(1, 9000);
        load.leaseChanged(running.queued(), running, 0);
        List<Double> loads = new ArrayList<>(List.of(load.load(0)));
        for (int period = 0; period < 4; period++) {
            load.loadReported(1, new double[] {30 * period}, 300L * period);
            loads.add(load.load(0));
        }

        assertThat(loads).containsExactly(100.0, 0.0, 15.0, 30.0, 60.0);
    }
}
