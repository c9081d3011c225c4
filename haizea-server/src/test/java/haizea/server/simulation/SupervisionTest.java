package haizea.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.enactment.model.Stored;
import haizea.enactment.spi.VmObservation;
import haizea.server.access.Caller;
import haizea.server.simulation.fakes.FakeHypervisor;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens when real VMs do not keep to the plan. */
class SupervisionTest {
    private World world;

    private World site(int hosts, String options) {
        world = new World(hosts, World.VM, options).start();
        return world;
    }

    private List<String> actions() {
        return world.hosts.done.stream()
                .filter(action -> !action.matches("(release|delete|drop|confirm).*"))
                .toList();
    }

    private void runFor(long seconds) {
        world.time.runFor(seconds);
    }

    @AfterEach
    void nobodyWasHarmed() {
        assertThat(world.hosts.harms).isEmpty();
        assertThat(world.hosts.overbookings).isEmpty();
    }

    @Test
    void aPreemptedVmIsSavedInTimeAndGoesOnAfterARestart() {
        site(1, "").bestEffort(1, 200);
        world.reserve(1, 60, 20);
        runFor(60);
        assertThat(actions()).containsExactly("boot 1-1 a", "save 1-1 a", "boot 2-1 a");

        world.start();
        runFor(300);

        assertThat(actions()).endsWith("boot 2-1 a", "shut-down 2-1 a", "resume 1-1 a", "shut-down 1-1 a");
        assertThat(world.lease(1).state()).isEqualTo(LeaseState.DONE);
    }

    @Test
    void aGuestThatIgnoresTheShutdownIsDestroyedAndItsDiskKeptForTheStatedTime() {
        site(1, "").hosts.guestsObey = false;
        world.bestEffort(1, 10);
        runFor(12);
        assertThat(actions()).containsExactly("boot 1-1 a", "shut-down 1-1 a");
        runFor(5);
        assertThat(actions()).endsWith("destroy 1-1 a");

        long until = world.supervisor().requests().view(1).disksKeptUntil();
        world.start();
        runFor(until - world.time.seconds() - 2);
        assertThat(world.hosts.hosts.get("a").disks).containsKey("1-1");
        runFor(5);
        assertThat(world.hosts.hosts.get("a").disks).isEmpty();
        assertThat(world.store.snapshot().records().all(Stored.VMS)).isEmpty();
    }

    @Test
    void aReservationWaitsForASlowSaveAndThenWins() {
        site(1, "").bestEffort(1, 500);
        world.reserve(1, 60, 100);
        runFor(30);
        AtomicBoolean held = new AtomicBoolean();
        world.slowness = supervisor ->
                supervisor.requests().view(1).vms().get(0).state().equals("saving") && !held.getAndSet(true)
                        ? 100_000
                        : 0;
        runFor(55);
        assertThat(actions()).containsExactly("boot 1-1 a");
        assertThat(world.supervisor().requests().view(2).waitsFor()).isEqualTo("host a is being vacated");

        runFor(10);

        assertThat(actions()).containsExactly("boot 1-1 a", "destroy 1-1 a", "boot 2-1 a");
        assertThat(world.log.toString()).contains("VM 1 was too slow to leave a for lease 2");
        runFor(80);
        assertThat(actions()).endsWith("boot 1-1 a");
        assertThat(world.lease(1).slot().runSeconds()).isEqualTo(500);
    }

    @Test
    void aGangThatFailsHalfWayIsCleanedUpAndPlannedElsewhere() {
        site(3, "").hosts.trouble = (action, host, isDone) -> action.equals("boot") && host.equals("b");
        world.reserve(2, 5, 100);
        runFor(20);

        assertThat(actions()).startsWith("boot 1-1 a", "shut-down 1-1 a");
        assertThat(world.hosts.hostOf("1-1")).contains("a");
        assertThat(world.hosts.hostOf("1-2")).contains("c");
        assertThat(world.lease(1).slot().runEnd())
                .isEqualTo(world.lease(1).request().timing().start() + 100);
    }

    @Test
    void aLeaseThatNeverBootsFailsWithTheReason() {
        site(2, "").hosts.trouble = (action, host, isDone) -> action.equals("boot");
        world.bestEffort(1, 1000);
        runFor(60);

        assertThat(world.lease(1).state()).isEqualTo(LeaseState.FAIL);
        assertThat(world.lease(1).outcome().reason()).matches("could not start VM 1 on .: it went wrong");
    }

    @Test
    void aLeaseEndsWhenItsLastGuestPowersOff() {
        site(2, "").bestEffort(2, 1000);
        runFor(2);
        world.hosts.end("1-1", true);
        runFor(10);
        assertThat(world.lease(1).state()).isEqualTo(LeaseState.ACTIVE);
        assertThat(world.hosts.hostOf("1-1")).isEmpty();

        world.hosts.end("1-2", true);
        runFor(2);

        assertThat(world.lease(1).state()).isEqualTo(LeaseState.DONE);
    }

    @Test
    void aCrashedGuestBootsAgainTwice() {
        site(1, "").bestEffort(1, 1000);
        for (int crash = 1; crash <= 3; crash++) {
            runFor(5);
            assertThat(world.hosts.hostOf("1-1")).isPresent();
            world.hosts.end("1-1", false);
        }
        runFor(10);

        assertThat(world.lease(1).outcome().reason()).isEqualTo("VM 1 has crashed or was destroyed on a, 3 times");
        assertThat(world.hosts.hosts.get("a").disks).containsKey("1-1");
    }

    @Test
    void anUnreachableHostsVmStartsNowhereElse() {
        site(2, "migration: yes").bestEffort(1, 1000);
        world.reserve(2, 60, 20);
        world.hosts.hosts.get("a").isReachable = false;
        runFor(200);
        assertThat(actions()).containsExactly("boot 1-1 a");
        assertThat(world.lease(2).outcome().reason()).isEqualTo("it could not start: host a: no route");
        assertThat(world.supervisor().requests().view(1).vms().get(0).state()).isEqualTo("unreachable");

        world.hosts.hosts.get("a").isReachable = true;
        runFor(30);

        assertThat(world.lease(1).state()).isEqualTo(LeaseState.ACTIVE);
        assertThat(world.hosts.hostOf("1-1")).contains("a");
        assertThat(actions()).filteredOn(action -> action.startsWith("boot")).hasSize(1);
    }

    @Test
    void aReservationAvoidsAHostThatOthersHaveFilled() {
        site(2, "").reserve(1, 30, 20);
        world.hosts.hosts.get("a").foreign = World.VM;
        runFor(30);

        assertThat(actions()).containsExactly("boot 1-1 b");
    }

    @Test
    void leasesWhoseHostIsNeverVacatedFailOrWaitAndAreNotDone() {
        site(1, "").bestEffort(1, 10);
        world.hosts.trouble = (action, host, isDone) -> action.matches("shut-down|destroy");
        world.reserve(1, 20, 20);
        world.bestEffort(1, 30);
        runFor(300);
        assertThat(world.lease(2).outcome().reason()).isEqualTo("it could not start: host a is being vacated");
        assertThat(world.lease(3).outcome()).isNull();

        world.hosts.trouble = (action, host, isDone) -> false;
        runFor(200);

        assertThat(actions()).contains("boot 3-1 a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunWhoseVmsNeverCameUpCountsForNothing(boolean dies) {
        site(2, "").reserve(1, 4, 20);
        world.submit(now -> Timing.byDeadline(now, now + 3, 20, now + 500), 1);
        if (dies) {
            world.delay = () -> 2000;
            runFor(4);
            world.kill();
            world.delay = () -> 50;
            runFor(30);
            world.start();
        } else {
            runFor(1);
            world.time.step(30);
        }
        runFor(60);

        assertThat(world.lease(1).state()).isEqualTo(LeaseState.FAIL);
        assertThat(world.lease(2).state()).isEqualTo(LeaseState.DONE);
        assertThat(actions()).filteredOn(action -> action.startsWith("boot")).containsExactly("boot 2-1 a");
    }

    @Test
    void aLeaseWhoseBootOutlastsItsRunGetsAnother() {
        site(1, "").slowness = supervisor -> supervisor.requests().view(1).vms().stream()
                        .anyMatch(vm -> vm.state().equals("starting"))
                ? 25_000
                : 0;
        world.bestEffort(1, 20);
        runFor(20);
        world.slowness = supervisor -> 0;

        assertThat(world.lease(1).outcome()).isNull();
        assertThat(world.lease(1).progress().ranSeconds()).isZero();
        runFor(100);
        assertThat(world.lease(1).state()).isEqualTo(LeaseState.DONE);
    }

    @Test
    void anEarlierPowerOffOnAnotherHostDoesNotEndASavedVm() {
        site(2, "").bestEffort(1, 200);
        world.hosts.hosts.get("b").stopped.put("1-1", VmObservation.Status.POWERED_OFF);
        world.reserve(2, 60, 20);
        runFor(120);

        assertThat(world.hosts.hostOf("1-1")).contains("a");
    }

    @Test
    void aShortReservationDoesNotWaitOutItsWholeTime() {
        site(2, "shutdown-time: 60").hosts.guestsObey = false;
        world.bestEffort(2, 200);
        runFor(5);
        world.ask(change -> change.scheduler().change(1, was -> was.with(was.timing(), Nodes.of(1, World.VM))));
        world.reserve(1, 2, 10);
        runFor(8);

        assertThat(world.hosts.hostOf("2-1")).contains("b");
    }

    @Test
    void aVmThatEndsUnseenAfterALiveMigrationKeepsItsNewerDisk() {
        site(2, "migration: yes").bestEffort(1, 200);
        world.hosts.onAction = action -> {
            if (action.startsWith("migrate")) {
                world.time.after(0, world::kill);
            }
        };
        BitSet first = new BitSet();
        first.set(0);
        world.server.maintenance.close(
                Caller.ANONYMOUS,
                now -> new Maintenance(0, first, now, now + 1000, ""),
                MaintenancePlanner.Mode.FORCED);
        runFor(300);
        world.hosts.end("1-1", false);
        world.start();
        runFor(20);

        assertThat(world.hosts.hosts.get("b").disks).containsEntry("1-1", 2);
    }

    @Test
    void aDiskThatWasLostWithItsHostIsNotTakenForALaterOne() {
        site(2, "").bestEffort(1, 1000);
        for (FakeHypervisor.Host host : world.hosts.hosts.values()) {
            runFor(20);
            world.hosts.markAsFailed(host);
            runFor(20);
            host.isFailed = false;
        }

        assertThat(world.log.toString()).contains("VM 1 stays on a, which", "VM 1 stays on b, which");
    }

    @Test
    void aFailedHostsDisksAreFoundOnSharedStorageOrKeptForItsRepair() {
        site(2, "").bestEffort(1, 5);
        runFor(20);
        world.bestEffort(1, 1000);
        runFor(5);
        FakeHypervisor.Host failed = world.hosts.hosts.get("a");
        failed.running.clear();
        failed.isFailed = true;
        world.hosts.hosts.get("b").disks.put("2-1", failed.disks.get("2-1"));
        runFor(20);

        assertThat(world.hosts.hostOf("2-1")).contains("b");
        assertThat(world.hosts.runs).containsEntry("2-1", 2);
        assertThatThrownBy(() -> world.supervisor().requests().borrow(1, 1)).hasMessageContaining("cannot be reached");
        failed.isFailed = false;
        runFor(5);
        assertThat(world.supervisor().requests().borrow(1, 1).host()).isEqualTo("a");
    }

    @Test
    void aStrayIsShutDownBeforeItsHostIsUsed() {
        site(1, "").hosts.hosts.get("a").running.put("9-1", World.VM);
        runFor(4);
        world.bestEffort(1, 100);
        runFor(2);
        assertThat(actions()).containsExactly("shut-down 9-1 a", "boot 10-1 a");
    }

    @Test
    void aHostsSaveRateIsLearntAndKept() {
        site(1, "").bestEffort(1, 500);
        world.reserve(1, 60, 20);
        runFor(100);
        world.start();

        assertThat(world.supervisor().site().conditions().get(0).saveRate()).isPositive();
        assertThat(world.supervisor().site().conditions().get(0).restoreRate()).isPositive();
    }
}
