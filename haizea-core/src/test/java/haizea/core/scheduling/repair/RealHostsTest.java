package haizea.core.scheduling.repair;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import haizea.core.testing.Lab;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the scheduler does with news from real hosts. */
class RealHostsTest {
    private final Lab lab = new Lab();

    private static HostCondition host(HostCondition.Status status, long foreignCpu) {
        return new HostCondition(status, Capacity.of(foreignCpu, 0), 0, 0);
    }

    private void report(HostCondition... hosts) {
        lab.scheduler().reportHosts(List.of(hosts));
        lab.scheduler().settle();
    }

    private int[] hostsOf(int id) {
        return lab.leases.get(id).slot().placement().hostOfEachVm();
    }

    private static BitSet only(int... hosts) {
        BitSet set = new BitSet();
        IntStream.of(hosts).forEach(set::set);
        return set;
    }

    @Test
    void aReservationLeavesAnUnreachableHostAndARunningLeaseStays() {
        lab.hosts = Nodes.of(2, Lab.VM);
        lab.bestEffort(1, 100);
        lab.reserve(1, 100, 100);
        int planned = hostsOf(2)[0];
        HostCondition away = host(HostCondition.Status.UNREACHABLE, 0);

        report(planned == 0 ? away : HostCondition.IDLE, planned == 1 ? away : HostCondition.IDLE);
        assertThat(hostsOf(2)).containsExactly(1 - planned);
        report(away, away);

        assertThat(lab.state(1)).isEqualTo(LeaseState.ACTIVE);
        assertThat(lab.reserve(1, 500, 10).outcome().reason()).contains("2 of the hosts take no leases now");
        assertThat(lab.at(100).state(2)).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void foreignUseIsNeverPlannedOverAndEvictsNobody() {
        lab.hosts = Nodes.of(1, Capacity.of(300, 4096));
        lab.bestEffort(2, 100);
        report(host(HostCondition.Status.OPEN, 200));

        assertThat(lab.state(1)).isEqualTo(LeaseState.ACTIVE);
        assertThat(lab.bestEffort(2, 10).state()).isEqualTo(LeaseState.QUEUED);
        lab.bestEffort(1, 10);
        lab.endEarly(1);
        assertThat(lab.state(2)).isEqualTo(LeaseState.QUEUED);
        assertThat(lab.state(3)).isEqualTo(LeaseState.ACTIVE);
        report(HostCondition.IDLE);
        assertThat(lab.state(2)).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void aSuspensionIsPlannedAtTheHostsMeasuredRateWithAMargin() {
        lab.hosts = Nodes.of(1, Lab.VM);
        lab.marginSeconds = 10;
        report(new HostCondition(HostCondition.Status.OPEN, Capacity.NOTHING, 8, 64));
        lab.bestEffort(1, 3600);
        lab.reserve(1, 1800, 100);

        assertThat(lab.story(1)).startsWith("run 0-1662").contains("run 1916-3854");
    }

    @Test
    void memoryGoesOnlyWhereItCanRun() {
        lab.hosts = Nodes.of(3, Lab.VM);
        lab.scheduler().setHostRules(new HostRules() {
            @Override
            public BitSet hostsFor(Lease lease) {
                return lease.type() == LeaseType.BEST_EFFORT && lease.isSuspended() ? null : only(0);
            }

            @Override
            public BitSet destinations(LeaseRequest request, int from) {
                return only(0, 2);
            }
        });
        lab.bestEffort(1, 3600);
        lab.reserve(1, 100, 5000);

        assertThat(lab.at(500).state(1)).isEqualTo(LeaseState.ACTIVE);
        assertThat(hostsOf(1)).containsExactly(2);
        assertThat(lab.reserve(1, 600, 10).outcome().reason()).contains("room for 0", "it may use 1 of the hosts");
    }

    @Test
    void aLeaseThatCannotBeSavedIsRestartedInstead() {
        lab.hosts = Nodes.of(1, Lab.VM);
        lab.scheduler().setHostRules(new HostRules() {
            @Override
            public boolean maySave(LeaseRequest request) {
                return false;
            }
        });
        lab.bestEffort(1, 3600);
        lab.reserve(1, 1800, 100);

        assertThat(lab.story(1)).containsExactly("lost 0-1800", "run 1900-5500");
    }

    @Test
    void aReservationThatDidNotComeUpIsPlannedElsewhereWithItsEnd() {
        lab.reserve(1, 10, 100);
        int first = hostsOf(1)[0];

        assertThat(lab.at(20).scheduler().correct().planAgain(1, only(first), false, "it did not boot"))
                .isTrue();

        assertThat(hostsOf(1)[0]).isNotEqualTo(first);
        assertThat(lab.story(1)).endsWith("run 20-110");
    }

    @Test
    void aWaitingPromiseMovesOnlyIfThereIsRoom() {
        lab.hosts = Nodes.of(2, Lab.VM);
        lab.reserve(1, 10, 100);
        lab.reserve(1, 10, 20);
        BitSet own = only(hostsOf(1)[0]);

        assertThat(lab.at(20).scheduler().correct().tryElsewhere(1, own, true)).isFalse();
        assertThat(lab.state(1)).isEqualTo(LeaseState.ACTIVE);
        assertThat(lab.at(40).scheduler().correct().tryElsewhere(1, own, true)).isTrue();
        assertThat(own.get(hostsOf(1)[0])).isFalse();
    }

    @Test
    void aLateStartIsMadeUpForAndThePlanFollowsAVm() {
        lab.bestEffort(1, 100);

        assertThat(lab.at(30).scheduler().correct().startedLate(1)).isTrue();
        assertThat(lab.scheduler().correct().leaveOn(1, 0, 3)).isTrue();

        assertThat(lab.at(31).leases.get(1).slot().runEnd()).isEqualTo(130);
        assertThat(hostsOf(1)).containsExactly(3);
    }
}
