package haizea.core.scheduling.limits;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Timing;
import haizea.core.policy.Limits;
import haizea.core.policy.QueueOrder;
import haizea.core.policy.Responsive;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.testing.Lab;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private final Lab lab = new Lab();

    private void limit(Limits.Bounds atOnce, double siteShare, Limits.Bounds hours) {
        lab.limits = user -> new Limits.Allowance(
                NEVER, NEVER, true, 1, List.of(new Limits.Account("all", atOnce, siteShare, hours)));
    }

    private ReasonCode codeOf(Timing timing, Nodes vms) {
        Outcome outcome = lab.submit(Lab.request("ann", timing, vms)).outcome();
        return outcome == null ? ReasonCode.NONE : outcome.code();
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
        lab.submit("ann", Timing.bestEffort(0, 100), 2);
        lab.submit("ann", Timing.bestEffort(0, 100), 1);
        lab.submit("bob", Timing.bestEffort(0, 100), 1);

        assertThat(lab.scheduler().forecast().waiting(2).orElseThrow().reason().text())
                .isEqualTo("user ann may have 2 VMs at once");
        assertThat(Stream.of(Timing.reservation(0, 50, 10), Timing.reservation(0, 5001, 10), Timing.bestEffort(0, 1001))
                        .map(timing -> lab.submit("ann", timing, 1).outcome().reason()))
                .containsExactly(
                        "user ann may have 2 VMs at once",
                        "a lease may start 1.39 hours ahead at most",
                        "a lease may last 0.28 hours at most");
        lab.submit("ann", Timing.reservation(0, 2000, 1000), 2);
        assertThat(lab.submit("ann", Timing.reservation(0, 4000, 1000), 2)
                        .outcome()
                        .reason())
                .isEqualTo("user ann may have 1 VM-hours booked, and has 0.64 besides these 0.56");
        assertThat(lab.starts()).startsWith(0L, 100L, 0L);
    }

    @Test
    void aUserWhoMayNotPreemptDoesNot() {
        lab.limits = user -> new Limits.Allowance(NEVER, NEVER, user.equals("ops"), 1, List.of());
        lab.bestEffort(4, 1000);

        assertThat(lab.submit("ann", Timing.reservation(0, 100, 10), 1).state()).isEqualTo(LeaseState.REJECTED);
        assertThat(lab.submit("ops", Timing.reservation(0, 100, 10), 1).state()).isEqualTo(LeaseState.READY);
    }

    @Test
    void everyResourceCountsAtOnceAndInHours() {
        lab.hosts = Nodes.of(4, Capacity.of(800, 8192).with("GPU", 2));
        limit(
                new Limits.Bounds(NEVER, Map.of("gpu", 2L, "Disk", 100L)),
                1,
                new Limits.Bounds(NEVER, Map.of("Memory", 4096L)));
        Timing hour = Timing.reservation(0, 0, 3600);

        assertThat(codeOf(hour, Nodes.of(2, Lab.VM.with("GPU", 1)))).isEqualTo(ReasonCode.NONE);
        assertThat(codeOf(hour, Nodes.of(1, Lab.VM.with("GPU", 1)))).isEqualTo(ReasonCode.LIMIT_RESOURCES);
        assertThat(codeOf(hour, Nodes.of(1, Lab.VM.with("Disk", 101)))).isEqualTo(ReasonCode.LIMIT_RESOURCES);
        assertThat(codeOf(hour, Nodes.of(2, Lab.VM))).isEqualTo(ReasonCode.NONE);
        assertThat(codeOf(Timing.reservation(0, 9000, 1), Nodes.of(1, Lab.VM)))
                .isEqualTo(ReasonCode.LIMIT_RESOURCE_HOURS);
        assertThat(lab.leases.get(2).outcome().reason()).isEqualTo("all may have gpu:2 at once");
        assertThat(lab.leases.get(5).outcome().reason())
                .isEqualTo("all may have 4096 Memory-hours booked, and has 4096 besides these 0.28");
    }

    @Test
    void aShareOfTheSiteStopsLargeVmsAndLeavesTheOnlyGpuUsable() {
        Capacity host = Capacity.of(800, 8192);
        lab.hosts = new Nodes(List.of(new NodeSet(1, host.with("GPU", 1)), new NodeSet(1, host)));
        limit(Limits.Bounds.NONE, 0.5, Limits.Bounds.NONE);

        assertThat(codeOf(Timing.immediate(0, 10), Nodes.of(2, Capacity.of(100, 8192))))
                .isEqualTo(ReasonCode.LIMIT_RESOURCES);
        assertThat(codeOf(Timing.immediate(0, 10), Nodes.of(1, host.with("GPU", 1))))
                .isEqualTo(ReasonCode.NONE);
    }

    @Test
    void aChangeThatShrinksInOneWayIsHeldToTheOthers() {
        lab.hosts = Nodes.of(1, Capacity.of(800, 8192));

        lab.limits = user -> new Limits.Allowance(
                200, NEVER, true, 1, Lab.allowance("all", 3, NEVER).accounts());
        lab.submit("ann", Timing.immediate(0, 100), 3);
        lab.submit("ann", Timing.reservation(0, 150, 10), 3);

        assertThat(lab.change(1, request -> request.with(request.timing().lasting(300), Nodes.of(1, Lab.VM))))
                .contains("a lease may last 0.06 hours at most");
        assertThat(lab.change(1, request -> request.with(request.timing().lasting(200), Nodes.of(1, Lab.VM))))
                .contains("all may have 3 VMs at once");
        assertThat(lab.change(1, Lab.lasting(150))).isEmpty();
    }

    @Test
    void aLeaseOverALoweredLimitMayShrinkAndIsRescuedButCannotGrow() {
        long[] mostVms = {4};
        lab.limits = user -> Lab.allowance("all", mostVms[0], NEVER);
        lab.reserve(3, 0, 100);
        lab.reserve(1, 0, 100);
        mostVms[0] = 1;
        lab.scheduler().limitsChanged();

        assertThat(lab.change(1, Lab.lasting(101))).contains("all may have 1 VM at once");
        assertThat(lab.change(1, Lab.sized(2))).isEmpty();
        lab.at(10).scheduler().reportHost(0, false);
        assertThat(lab.finish().state(1)).isEqualTo(LeaseState.DONE);
    }

    @Test
    void occurrencesCountAgainstEachOtherAndARefusedSeriesLeavesNothing() {
        lab.limits = user -> Lab.allowance("all", 2, NEVER);
        List<LeaseRequest> series = IntStream.rangeClosed(1, 3)
                .mapToObj(n -> Lab.request("ann", Timing.reservation(0, 100L * n, 150), Nodes.of(2, Lab.VM))
                        .withId(n))
                .toList();
        List<LeaseState> decisions = List.of(LeaseState.READY, LeaseState.REJECTED, LeaseState.READY);

        assertThat(lab.scheduler().submitAll(series, true))
                .extracting(Lease::state)
                .isEqualTo(decisions);
        assertThat(lab.leases).isEmpty();
        lab.scheduler().submitAll(series, false);
        assertThat(lab.leases.values()).extracting(Lease::state).isEqualTo(decisions);
    }

    @Test
    void aTrialRunKeepsToTheLimit() {
        lab.order = site -> new Responsive(site, new QueueOrder.Trials(100, 20));
        lab.limits = user -> Lab.allowance(user, user.equals("ann") ? 1 : 4, NEVER);
        lab.submit("bob", Timing.bestEffort(0, 5000), 3);
        lab.submit("ann", Timing.reservation(0, 150, 1000), 1);
        lab.submit("cy", Timing.reservation(0, 0, 150), 1);
        lab.at(50).submit("ann", Timing.bestEffort(50, 90), 1);

        assertThat(lab.story(1)).containsExactly("run 0-5000");
        assertThat(lab.starts().get(3)).isEqualTo(1150);
    }

    @Test
    void recoveryKeepsPromisesAndHoldsOtherReservationsToTheLimitsOfTheDay() {
        lab.reservations = 2;
        lab.reserve(4, 0, 100);
        lab.bestEffort(2, 50);
        lab.bestEffort(2, 50);
        lab.limits = user -> Lab.allowance("all", 2, NEVER);

        lab.restart(lab.leases, 0, 0);

        assertThat(lab.starts()).containsExactly(0L, 100L, 150L);
    }

    @Test
    void anOverrideCoversOneLeaseAndOnlyWhatTheAdminGave() {
        lab.limits = user -> new Limits.Allowance(
                100, NEVER, true, 1, Lab.allowance("all", 1, NEVER).accounts());
        lab.submit(Lab.request("ann", Timing.immediate(0, 500), Nodes.of(3, Lab.VM))
                .withOverride("root"));

        assertThat(codeOf(Timing.immediate(0, 10), Nodes.of(1, Lab.VM))).isEqualTo(ReasonCode.LIMIT_VMS);
        assertThat(lab.change(1, Lab.lasting(501))).isPresent();
        assertThat(lab.change(1, Lab.lasting(400))).isEmpty();
        assertThat(lab.leases.get(1).request().overriddenBy()).isEqualTo("root");
        assertThat(lab.change(1, request -> Lab.lasting(900).apply(request).withOverride("eve")))
                .isEmpty();
        assertThat(lab.story(1)).containsExactly("run 0-900");
    }

    @Test
    void anOverrideReleasesALeaseThatWaitsForALimit() {
        lab.limits = user -> Lab.allowance("all", 1, NEVER);
        lab.bestEffort(1, 100);
        lab.bestEffort(1, 100);

        lab.at(10).change(2, request -> request.withOverride("root"));

        assertThat(lab.starts()).containsExactly(0L, 10L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, Integer.MAX_VALUE})
    void aWideLeaseKeepsItsTurnAndOnlyThoseThatDoNotDelayItPass(int reservations) {
        lab.reservations = reservations;
        lab.hosts = Nodes.of(16, Lab.VM);
        lab.limits = user -> Lab.allowance("group lab", 4, NEVER);
        lab.submit("bob", Timing.bestEffort(0, 100), 1);
        lab.submit("ann", Timing.bestEffort(0, 100), 4);
        lab.at(50).submit("bob", Timing.bestEffort(50, 100), 1);
        lab.submit("bob", Timing.bestEffort(50, 50), 1);

        assertThat(lab.starts()).containsExactly(0L, 100L, 200L, 50L);
    }

    @Test
    void aTurnIsKeptWhileOthersHaveTheHostsAndTheOnlyReservation() {
        lab.hosts = Nodes.of(6, Lab.VM);
        lab.suspension = SchedulerSettings.Suspension.NONE;
        lab.limits = user -> user.equals("cy") ? Limits.ANYTHING : Lab.allowance("group lab", 4, NEVER);
        lab.submit("bob", Timing.bestEffort(0, 100), 1);
        lab.submit("cy", Timing.bestEffort(0, 300), 4);
        lab.submit("ann", Timing.bestEffort(0, 100), 4);
        lab.submit("cy", Timing.bestEffort(0, 100), 4);
        for (long time = 50; time < 1000; time += 50) {
            lab.at(time).submit("bob", Timing.bestEffort(time, 120), 1);
        }

        assertThat(lab.starts()).startsWith(0L, 0L, 400L, 300L, 500L);
    }

    @Test
    void aWaiterThatNoHostsCanHoldGivesUpItsTurn() {
        lab.limits = user -> Lab.allowance("all", 4, NEVER);
        lab.bestEffort(1, 100);
        lab.bestEffort(4, 100);
        lab.bestEffort(1, 500);

        lab.scheduler().reportHost(3, false);

        assertThat(lab.at(100).state(3)).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void neitherAChangeNorAPromiseTakesAWaitersTurn() {
        lab.hosts = Nodes.of(8, Lab.VM);
        lab.limits = user -> Lab.allowance("all", 4, NEVER);
        lab.bestEffort(1, 1000);
        lab.bestEffort(4, 10);

        assertThat(lab.change(1, Lab.lasting(5000)))
                .hasValue("all may have 4 VMs at once, and a queued lease waits for that room");
        assertThat(lab.change(1, Lab.sized(2))).isEmpty();
        assertThat(codeOf(Timing.immediate(0, 1001), Nodes.of(1, Lab.VM))).isEqualTo(ReasonCode.LIMIT_VMS);
        assertThat(codeOf(Timing.byDeadline(0, 0, 10, 2000), Nodes.of(1, Lab.VM)))
                .isEqualTo(ReasonCode.LIMIT_VMS);
        assertThat(codeOf(Timing.immediate(0, 1000), Nodes.of(1, Lab.VM))).isEqualTo(ReasonCode.NONE);
        assertThat(codeOf(Timing.reservation(0, 1010, 100), Nodes.of(4, Lab.VM)))
                .isEqualTo(ReasonCode.NONE);
        assertThat(lab.starts()).startsWith(0L, 1000L);
    }
}
