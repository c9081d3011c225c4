package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Timing;
import haizea.core.placement.BatchHeuristic;
import haizea.core.policy.FairShare;
import haizea.core.policy.Limits;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.slottable.Interval;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Changes to leases, maintenance, limits, fair share, and forecasts. */
class ChangeTest {
    private final Lab lab = new Lab();

    private Optional<String> change(int id, UnaryOperator<LeaseRequest> change) {
        Optional<String> refusal = lab.scheduler().change(id, change).map(Outcome::reason);
        lab.scheduler().settle();
        return refusal;
    }

    private static UnaryOperator<LeaseRequest> lasting(long seconds) {
        return request -> request.with(request.timing().lasting(seconds), request.nodes());
    }

    private static UnaryOperator<LeaseRequest> sized(int vms) {
        return request -> request.with(request.timing(), Nodes.of(vms, Lab.VM));
    }

    private MaintenancePlanner.Result close(int host, long start, long end, MaintenancePlanner.Mode mode) {
        BitSet hosts = new BitSet();
        hosts.set(host);
        MaintenancePlanner.Result result =
                lab.scheduler().maintain().close(new Maintenance(1, hosts, start, end, ""), mode);
        lab.scheduler().settle();
        return result;
    }

    private Lease submit(String user, Timing timing, int vms) {
        return lab.submit(
                LeaseRequest.of(0, timing, Nodes.of(vms, Lab.VM), false).ownedBy(user));
    }

    @Test
    void aRunningReservationIsExtendedOverBestEffortButNotOverAPromise() {
        lab.reserve(4, 0, 100);
        lab.bestEffort(4, 50);
        lab.reserve(1, 300, 10);
        lab.at(10);
        List<Lease> before = lab.scheduler().unfinished();

        assertThat(change(1, lasting(301)))
                .contains("its hosts are needed by others; it can be extended by 200 s at most");
        assertThat(lab.scheduler().unfinished()).isEqualTo(before);
        assertThat(change(1, lasting(300))).isEmpty();
        assertThat(change(1, lasting(10))).get().asString().contains("end it instead");

        assertThat(lab.starts()).containsExactly(0L, 310L, 300L);
    }

    @Test
    void aBestEffortLeaseThatOutgrowsItsGapIsSuspendedAndOneThatCannotBeIsRefused() {
        lab.bestEffort(2, 100);
        submit("", Timing.bestEffort(0, 100), 2);
        lab.reserve(4, 500, 100);

        assertThat(change(1, lasting(1000))).isEmpty();
        assertThat(change(2, lasting(1000))).get().asString().endsWith("400 s at most");
        assertThat(change(2, lasting(50))).isEmpty();

        assertThat(lab.story(1)).containsExactly("run 0-468", "suspend 468-500", "resume 600-632", "run 632-1164");
        assertThat(lab.story(2)).containsExactly("run 0-50");
    }

    @Test
    void aReservationMovesOrKeepsItsTime() {
        lab.reserve(4, 100, 100);
        lab.reserve(4, 300, 100);

        assertThat(change(1, request -> request.with(Timing.reservation(0, 250, 100), request.nodes())))
                .isPresent();
        assertThat(change(2, request -> request.with(Timing.reservation(0, 250, 100), request.nodes())))
                .isEmpty();

        assertThat(lab.starts()).containsExactly(100L, 250L);
    }

    @Test
    void aRunningLeaseGrowsAndShrinks() {
        lab.reserve(2, 0, 100);
        lab.at(10);

        assertThat(change(1, sized(5))).get().asString().contains("the whole site holds 4");
        assertThat(change(1, sized(4))).isEmpty();
        lab.at(20).bestEffort(3, 10);
        assertThat(change(1, sized(1))).isEmpty();

        assertThat(lab.starts()).containsExactly(0L, 20L);
        assertThat(lab.leases.get(1).progress().ranSeconds()).isEqualTo(100);
    }

    @Test
    void aDrainMovesWhatItCanAndOtherwiseChangesNothing() {
        lab.reserve(3, 0, 1000);
        lab.reserve(4, 2000, 100);
        lab.at(10);
        List<Lease> before = lab.scheduler().unfinished();

        MaintenancePlanner.Result refused = close(0, 0, Interval.HORIZON, MaintenancePlanner.Mode.UNLESS_HARMFUL);
        assertThat(refused.isMade()).isFalse();
        assertThat(refused.effects())
                .extracting(MaintenancePlanner.Effect::isHarmful)
                .containsExactly(false, true);
        assertThat(lab.scheduler().unfinished()).isEqualTo(before);

        assertThat(close(0, 0, 2000, MaintenancePlanner.Mode.UNLESS_HARMFUL).isMade())
                .isTrue();
        assertThat(lab.leases.get(1).slot().placement().hostOfEachVm()).containsExactly(3, 1, 2);
        assertThat(lab.reserve(4, 1500, 10).state()).isEqualTo(LeaseState.REJECTED);
        lab.scheduler().maintain().open(1);
        assertThat(lab.reserve(4, 1500, 10).state()).isEqualTo(LeaseState.READY);
    }

    @Test
    void aDrainWaitsForASuspensionAndAForcedOneEndsWhatCannotLeave() {
        lab.hosts = Nodes.of(1, Capacity.of(200, 2048));
        lab.bestEffort(1, 1000);
        lab.reserve(1, 0, 1000);

        assertThat(lab.at(10).scheduler().now()).isEqualTo(10);
        assertThat(close(0, 0, 500, MaintenancePlanner.Mode.FORCED)
                        .maintenance()
                        .start())
                .isEqualTo(42);

        assertThat(lab.story(1)).containsExactly("run 0-10", "suspend 10-42", "resume 500-532", "run 532-1522");
        assertThat(lab.story(2)).containsExactly("run 0-42");
    }

    @Test
    void aTaskThatGrowsLeavesTheOneHostThatItWasMappedTo() {
        lab.mapper = BatchHeuristic.MIN_MIN;
        lab.reserve(4, 0, 100);
        lab.bestEffort(1, 50);
        lab.bestEffort(1, 50);

        assertThat(change(2, sized(3))).isEmpty();
        assertThat(change(3, sized(2))).isEmpty();
        lab.bestEffort(1, 50);
        lab.cancel(1);

        assertThat(lab.leases.get(2).slot().placement().vms()).isEqualTo(3);
        assertThat(lab.at(50).leases.get(3).slot().placement().vms()).isEqualTo(2);
    }

    @Test
    void aLeaseThatIsOverALoweredLimitRunsAlone() {
        long[] mostVms = {4};
        lab.limits = user -> Lab.allowance("all", mostVms[0], NEVER);
        lab.reserve(4, 0, 100);
        lab.bestEffort(1, 50);
        lab.bestEffort(3, 50);

        mostVms[0] = 2;
        lab.scheduler().limitsChanged();

        assertThat(lab.bestEffort(3, 50).state()).isEqualTo(LeaseState.REJECTED);
        assertThat(lab.starts()).startsWith(0L, 100L, 150L);
    }

    @Test
    void aUserAtTheirLimitWaitsAndHoldsNobodyUp() {
        lab.reservations = 0;
        lab.limits = user -> new Limits.Allowance(
                1000, 5000, true, 1, Lab.allowance("user " + user, 2, 1).accounts());
        submit("ann", Timing.bestEffort(0, 100), 2);
        submit("ann", Timing.bestEffort(0, 100), 1);
        submit("bob", Timing.bestEffort(0, 100), 1);

        assertThat(lab.scheduler().forecast().waiting(2).orElseThrow().reason().text())
                .isEqualTo("user ann may have 2 VMs at once");
        assertThat(Stream.of(Timing.reservation(0, 50, 10), Timing.reservation(0, 5001, 10), Timing.bestEffort(0, 1001))
                        .map(timing -> submit("ann", timing, 1).outcome().reason()))
                .containsExactly(
                        "user ann may have 2 VMs at once",
                        "a lease may start 1.39 hours ahead at most",
                        "a lease may last 0.28 hours at most");
        submit("ann", Timing.reservation(0, 2000, 1000), 2);
        assertThat(submit("ann", Timing.reservation(0, 4000, 1000), 2).outcome().reason())
                .isEqualTo("user ann may have 1 VM-hours booked, and has 0.64 besides these 0.56");
        assertThat(lab.starts()).startsWith(0L, 100L, 0L);
    }

    @Test
    void aUserWhoMayNotPreemptDoesNot() {
        lab.limits = user -> new Limits.Allowance(NEVER, NEVER, user.equals("ops"), 1, List.of());
        lab.bestEffort(4, 1000);

        assertThat(submit("ann", Timing.reservation(0, 100, 10), 1).state()).isEqualTo(LeaseState.REJECTED);
        assertThat(submit("ops", Timing.reservation(0, 100, 10), 1).state()).isEqualTo(LeaseState.READY);
    }

    @Test
    void fairShareLetsALightUserPassAHeavyOnesBacklog() {
        lab.order = site -> new FairShare(site, 86_400);
        IntStream.range(0, 4).forEach(n -> submit("heavy", Timing.bestEffort(0, 100), 4));
        submit("light", Timing.bestEffort(0, 100), 4);

        assertThat(lab.starts()).containsExactly(0L, 200L, 300L, 400L, 100L);
    }

    @Test
    void forecastsComeTrueAndChangeNothing() {
        IntStream.range(0, 4).forEach(n -> submit("", Timing.bestEffort(0, 100), 3));
        lab.reserve(4, 1000, 100);
        List<Lease> before = lab.scheduler().unfinished();
        Forecaster forecaster = lab.scheduler().forecast();
        LeaseRequest whole = LeaseRequest.of(99, Timing.reservation(0, 0, 50), Nodes.of(4, Lab.VM), false);

        assertThat(forecaster.queue(0, 9)).extracting(Forecaster.Waiting::start).containsExactly(200L, 300L);
        assertThat(forecaster
                        .preview(List.of(LeaseRequest.of(99, Timing.bestEffort(0, 10), Nodes.of(4, Lab.VM), false)))
                        .get(0)
                        .start())
                .isEqualTo(400);
        assertThat(forecaster.openings(whole, 5))
                .containsExactly(new Forecaster.Opening(200, 800, false), new Forecaster.Opening(1100, NEVER, false));
        assertThat(forecaster.longestSeconds(whole)).isZero();

        assertThat(lab.scheduler().unfinished()).isEqualTo(before);
        assertThat(lab.starts()).containsExactly(0L, 100L, 200L, 300L, 1000L);
    }
}
