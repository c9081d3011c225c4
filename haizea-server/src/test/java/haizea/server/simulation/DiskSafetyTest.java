package haizea.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.History;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.enactment.disks.UnclaimedDisks;
import haizea.enactment.model.Stored;
import haizea.formats.request.Extras;
import haizea.server.access.Caller;
import haizea.server.simulation.fakes.FakeHypervisor;
import haizea.server.store.MemoryStore;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores, hosts that shut down, and drains: no disk is lost, and histories tell what happened. */
class DiskSafetyTest {
    private World world;

    private void site(int hosts) {
        world = new World(hosts, World.VM, "migration: yes").start();
    }

    @AfterEach
    void nobodyWasHarmed() {
        assertThat(world.hosts.harms).isEmpty();
        assertThat(world.hosts.overbookings).isEmpty();
    }

    private void runFor(long seconds) {
        world.time.runFor(seconds);
    }

    private FakeHypervisor.Host host(String name) {
        return world.hosts.hosts.get(name);
    }

    private List<String> actions(String kinds) {
        return world.hosts.done.stream()
                .filter(action -> action.matches("(" + kinds + ") .*"))
                .toList();
    }

    private void drain(int host) {
        BitSet hosts = new BitSet();
        hosts.set(host);
        world.server.maintenance.close(
                Caller.ANONYMOUS,
                now -> new Maintenance(0, hosts, now, now + 100_000, ""),
                MaintenancePlanner.Mode.FORCED);
    }

    private void restore(StoreCopy backup) {
        world.kill();
        world.store = new MemoryStore();
        backup.writeTo(world.store);
        world.start();
    }

    private List<String> history(int lease) {
        return Stream.concat(
                        world.lease(lease).history().entries().stream().map(History.Entry::text),
                        world.supervisor().requests().view(lease).incidents().stream()
                                .map(Stored.Incident::text))
                .toList();
    }

    private List<String> unclaimed() {
        return world.supervisor().unclaimedDisks().list().stream()
                .map(UnclaimedDisks.Disk::name)
                .toList();
    }

    /** Lease 1 leaves its disk on host a, and lease 2 is promised a start from it in 100 s. */
    private void promiseAStartFromAKeptDisk() {
        world.hosts.storage.keepSeconds = 10_000;
        world.bestEffort(1, 5);
        runFor(20);
        world.ask(change -> change.submit(LeaseRequest.of(
                        0, Timing.reservation(change.now(), change.now() + 100, 200), Nodes.of(1, World.VM), false)
                .with(null, Map.of(Extras.FROM_LEASE, "1"))));
        runFor(1);
    }

    @Test
    void vmsThatABackupDoesNotKnowOfAreAdoptedWhereTheyRun() {
        site(3);
        world.reserve(1, 10, 5000);
        world.reserve(1, 10, 5000);
        StoreCopy backup = StoreCopy.of(world.store);
        runFor(20);
        drain(0);
        runFor(300);
        assertThat(world.hosts.hostOf("1-1")).contains("c");
        world.hosts.done.clear();
        restore(backup);
        runFor(100);
        assertThat(world.hosts.done).isEmpty();
        assertThat(world.lease(1).slot().placement().hostOfEachVm()).containsExactly(2);
        assertThat(history(1)).contains("VM 1 was found on c, and is adopted");
    }

    @Test
    void aLeaseMadeAfterTheBackupIsShutDownAndKeepsItsDiskAndItsId() {
        site(1);
        StoreCopy backup = StoreCopy.of(world.store);
        world.bestEffort(1, 5000);
        world.hosts.guestsObey = false;
        restore(backup);
        runFor(50);
        assertThat(actions("destroy")).isEmpty();
        assertThat(unclaimed()).isEmpty();
        runFor(1000);
        assertThat(actions("destroy|delete")).containsExactly("destroy 1-1 a");
        assertThat(unclaimed()).containsExactly("1-1");
        world.bestEffort(1, 100);
        assertThat(host("a").running).containsOnlyKeys("2-1");
    }

    @Test
    void aVmThatWasSavedAfterTheBackupResumes() {
        site(1);
        world.bestEffort(1, 5000);
        runFor(5);
        StoreCopy backup = StoreCopy.of(world.store);
        world.reserve(1, 30, 100);
        runFor(40);
        restore(backup);
        runFor(20);
        assertThat(actions("boot|resume")).containsExactly("boot 1-1 a", "boot 2-1 a", "resume 1-1 a");
    }

    @Test
    void afterARestoreNothingStartsWhileAHostIsUnheard() {
        site(2);
        world.reserve(1, 10, 5000);
        StoreCopy backup = StoreCopy.of(world.store);
        drain(0);
        runFor(30);
        host("b").isReachable = false;
        restore(backup);
        runFor(30);
        CompletableFuture<Integer> refused = world.submit(now -> Timing.bestEffort(now, 10), 1);
        runFor(1);
        assertThatThrownBy(refused::join).hasMessageContaining("not heard yet: b");
        host("b").isReachable = true;
        runFor(10);
        world.bestEffort(1, 100);
        runFor(2);
        assertThat(actions("boot|shut-down|destroy")).containsExactly("boot 1-1 b", "boot 2-1 a");
    }

    @Test
    void aSecondCopyOfADiskIsSetAsideAndNeverDeleted() {
        site(2);
        world.bestEffort(1, 20);
        host("b").disks.put("1-1", 7);
        runFor(1000);
        assertThat(unclaimed()).containsExactly("1-1-aside1");
        assertThat(host("b").disks).containsExactly(Map.entry("1-1-aside1", 7));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLeaseComesBackFromItsDiskAfterItsHostShutsDown(boolean isReservation) {
        site(2);
        if (isReservation) {
            world.reserve(1, 2, 5000);
        } else {
            world.bestEffort(1, 5000);
        }
        for (int round = 0; round < 4; round++) {
            runFor(20);
            FakeHypervisor.Host host = host(world.hosts.hostOf("1-1").orElseThrow());
            world.hosts.shutDownGuests(host);
            runFor(3);
            host.isReachable = false;
            runFor(100);
            host.isReachable = true;
            host.isShuttingDown = false;
        }
        runFor(20);
        assertThat(world.hosts.runs).containsEntry("1-1", 5);
        assertThat(world.lease(1).state()).isEqualTo(LeaseState.ACTIVE);
        assertThat(history(1))
                .filteredOn(line -> line.startsWith("VM 1 was shut down by its host"))
                .hasSize(4);
        assertThat(history(1)).filteredOn(line -> line.startsWith("Started")).hasSizeBetween(1, 5);
        assertThat(history(1))
                .filteredOn(line -> line.matches("Started again.*|VM 1 has booted again.*"))
                .hasSize(4);
    }

    @Test
    void aVmThatHadResumedBeforeItsHostShutDownIsNotSaidToResumeAgain() {
        site(1);
        world.bestEffort(1, 5000);
        world.reserve(1, 30, 20);
        runFor(100);
        world.hosts.shutDownGuests(host("a"));
        runFor(100);
        host("a").isShuttingDown = false;
        runFor(20);
        assertThat(history(1))
                .filteredOn(line -> line.matches("(Started|Resumed).*"))
                .containsExactly("Started on host 1", "Resumed on host 1", "Started again on host 1");
    }

    @Test
    void aDrainTakesAlongTheKeptDiskThatAPromiseNeeds() {
        site(2);
        promiseAStartFromAKeptDisk();
        assertThat(world.supervisor().requests().needs()).containsOnlyKeys("a");
        drain(0);
        runFor(10);
        assertThat(world.supervisor().requests().needs()).containsOnlyKeys("b");
        host("a").isReachable = false;
        runFor(100);
        assertThat(world.hosts.hostOf("2-1")).contains("b");
        assertThat(host("b").disks).containsEntry("2-1", 2);
    }

    @Test
    void aLeaseThatWaitsForItsDiskIsSaidToStartOnceAndOnlyWhenItDoes() {
        site(3);
        promiseAStartFromAKeptDisk();
        host("a").isReachable = false;
        runFor(160);
        assertThat(history(2)).containsExactly("Accepted", "it is held up: host a: it cannot be reached");
        host("a").isReachable = true;
        runFor(10);
        assertThat(history(2))
                .filteredOn(line -> line.matches("(Started|Stopped).*"))
                .singleElement()
                .asString()
                .startsWith("Started on host");
    }

    @Test
    void aDeletionThatWasAcknowledgedOutlivesTheServer() {
        site(1);
        world.bestEffort(1, 5);
        runFor(20);
        host("a").isReachable = false;
        world.supervisor().requests().giveUpDisks(1);
        CompletableFuture<Boolean> stored = new CompletableFuture<>();
        world.supervisor().afterStoring(stored::complete);
        runFor(1);
        assertThat(stored).isCompletedWithValue(true);
        world.kill();
        host("a").isReachable = true;
        world.start();
        runFor(10);
        assertThat(host("a").disks).isEmpty();
    }

    @Test
    void aDefectInTheCareOfOneLeaseEndsThatLeaseAlone() {
        world = new World(2, World.VM, "");
        world.passwords = () -> {
            if (world.store.snapshot().live().containsKey(1)) {
                throw new IllegalStateException("a bug");
            }
            return "secret";
        };
        world.start().bestEffort(1, 500);
        runFor(5);
        world.bestEffort(1, 500);
        assertThat(world.lease(1).outcome().reason()).contains("internal error", "a bug");
        assertThat(actions("boot")).containsExactly("boot 2-1 a");
    }
}
