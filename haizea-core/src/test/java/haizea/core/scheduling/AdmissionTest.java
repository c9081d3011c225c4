package haizea.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.placement.HostSelection;
import haizea.core.policy.Admission;
import haizea.core.testing.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private final Lab lab = new Lab();

    private Lease bestEffort(NodeSet... sets) {
        return lab.submit(Timing.bestEffort(0, 100), new Nodes(List.of(sets)), true);
    }

    @Test
    void aLeaseThatCanNeverFitIsRejectedWithTheReason() {
        assertThat(bestEffort(new NodeSet(5, Lab.VM)).outcome().reason())
                .isEqualTo("it needs 5 VMs of CPU:100 Memory:1024, and the whole site holds 4");
        assertThat(bestEffort(new NodeSet(1, Capacity.of(100, 2048))).outcome().reason())
                .isEqualTo("a VM needs Memory:2048, and no host has more than 1024");
        assertThat(bestEffort(new NodeSet(1, Lab.VM.with("GPU", 1))).outcome().reason())
                .isEqualTo("a VM needs GPU:1, and no host has any");
        assertThat(bestEffort(new NodeSet(3, Lab.VM), new NodeSet(2, Lab.VM))
                        .outcome()
                        .reason())
                .contains("pack its node-sets");
    }

    @Test
    void diskAndNetworkAreAmpleUnlessTheSiteStatesThem() {
        lab.hosts = Nodes.of(1, Lab.VM.with("Net-in", 10));

        assertThat(bestEffort(new NodeSet(1, Lab.VM.with("disk", 1_000_000))).state())
                .isEqualTo(LeaseState.ACTIVE);
        assertThat(bestEffort(new NodeSet(1, Lab.VM.with("net-in", 11))).state())
                .isEqualTo(LeaseState.REJECTED);
    }

    @Test
    void theOnlyHostWithAGpuIsLeftForTheVmThatNeedsIt() {
        lab.hosts = new Nodes(List.of(new NodeSet(1, Lab.VM.with("GPU", 1)), new NodeSet(1, Lab.VM)));

        Lease lease = bestEffort(
                new NodeSet(1, Lab.VM), new NodeSet(1, Capacity.of(10, 10).with("GPU", 1)));

        assertThat(lease.slot().placement().hostOfEachVm()).containsExactly(1, 0);
    }

    @Test
    void unlikeVmsAreSpreadWhenFillingHostsWouldStrandSome() {
        lab.hosts = Nodes.of(2, Capacity.of(1000, 1000));

        Lease lease = bestEffort(new NodeSet(2, Capacity.of(400, 1)), new NodeSet(4, Capacity.of(300, 1)));

        assertThat(lease.slot().placement().hostOfEachVm()).containsExactly(0, 1, 0, 0, 1, 1);
    }

    @ParameterizedTest
    @CsvSource({"GREEDY, 1", "IN_ORDER, 0"})
    void greedyPrefersTheHostWithFewerLeases(HostSelection selection, int host) {
        lab.hosts = Nodes.of(2, Capacity.of(400, 4096));
        lab.hostSelection = selection;
        lab.bestEffort(1, 100);

        assertThat(lab.bestEffort(1, 100).slot().placement().hostOfEachVm()).containsExactly(host);
    }

    @Test
    void anImmediateLeaseNeitherWaitsNorPreempts() {
        lab.bestEffort(4, 100);

        Lease lease = lab.at(10).submit(Timing.immediate(10, 50), Nodes.of(1, Lab.VM), false);

        assertThat(lease.state()).isEqualTo(LeaseState.REJECTED);
        assertThat(lease.outcome().alternative()).isEqualTo(100);
    }

    @Test
    void aReservationInThePastIsRejected() {
        assertThat(lab.at(50).reserve(1, 20, 100).outcome().reason()).isEqualTo("its start is in the past");
    }

    @Test
    void aSiteMayTakeNoReservations() {
        lab.admission = Admission.NO_RESERVATIONS;

        assertThat(lab.reserve(1, 20, 100).state()).isEqualTo(LeaseState.REJECTED);
        assertThat(lab.bestEffort(1, 100).state()).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void aSmallLeaseIsPackedIfItCanBe() {
        NodeSet narrow = new NodeSet(1, Capacity.of(100, 4096));
        lab.hosts = new Nodes(List.of(narrow, new NodeSet(1, Capacity.of(200, 1024)), narrow));

        Lease lease = bestEffort(new NodeSet(2, Capacity.of(100, 128)), new NodeSet(2, Lab.VM));

        assertThat(lease.slot().placement().hostOfEachVm()).containsExactly(1, 1, 0, 2);
    }
}
