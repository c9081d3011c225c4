package haizea.server.simulation;

import haizea.core.hosts.HostTraits;
import haizea.core.lease.Capacity;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.server.simulation.fakes.FakeDisk;
import haizea.server.simulation.fakes.FakeHypervisor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import lab.Flaky;
import org.apache.commons.io.function.Uncheck;

/** Brings faults about. Each seed has only some kinds, so that one does not hide what another would show. */
public final class FaultInjector {
    public enum Fault {
        KILL,
        DEATH_IN_A_WRITE,
        POWER_LOSS,
        FULL_DISK,
        DISK_ERROR,
        LATE_ACTIONS,
        FAILED_ACTIONS,
        GUEST_ENDS,
        SILENT_HOST,
        HOST_FAILURE,
        FOREIGN_VMS,
        CLOCK_FORWARD,
        CLOCK_BACK,
        NEW_POLICIES,
        NEW_SITE,
        RESTORE,
        HOST_SHUTDOWN,
        PLUGIN
    }

    public final List<Fault> kinds;
    int strikes;

    /** Leases of which a guest has powered off. */
    public final Set<Integer> endedByGuests = new HashSet<>();

    private final World world;
    private final FakeDisk disk;
    private final Random random;
    private final Consumer<String> story;
    private long troubledUntil = Long.MIN_VALUE;
    private long lateUntil;
    private long failingUntil;
    private boolean isActive = true;
    private final List<StoreCopy> backups = new ArrayList<>();
    private StoreCopy toRestore;

    FaultInjector(World world, FakeDisk disk, Random random, List<Fault> kinds, Consumer<String> story) {
        this.world = world;
        this.disk = disk;
        this.random = random;
        this.kinds = kinds;
        this.story = story;
        world.delay = () ->
                world.time.millis() < lateUntil && random.nextInt(3) == 0 ? random.nextInt(6000) : random.nextInt(100);
        world.slowness = any -> world.time.millis() < lateUntil && random.nextInt(12) == 0 ? random.nextInt(60_000) : 0;
        world.hosts.trouble = (action, host, isDone) -> world.time.millis() < failingUntil && random.nextInt(4) == 0;
        world.onDeath = this::afterDeath;
        world.pluginsMayFail = kinds.contains(Fault.PLUGIN);

        world.beforeCheckpoint = this::aimAtCheckpoint;
    }

    /** Whether a fault has been at work since that many milliseconds into the run. */
    public boolean hasTroubledSince(long millis) {
        return troubledUntil >= millis || hostsFailByThemselves();
    }

    boolean isAtWork() {
        return troubledUntil >= world.time.millis();
    }

    private boolean hostsFailByThemselves() {
        return kinds.contains(Fault.HOST_FAILURE) && !world.config.hasRealHosts();
    }

    private void troubleFor(long seconds) {
        troubledUntil = Math.max(troubledUntil, world.time.millis() + 1000 * seconds);
    }

    private void lasting(long seconds, Runnable mend) {
        troubleFor(seconds);
        world.time.after(1000 * seconds, mend);
    }

    void strike() {
        strike(kinds.get(random.nextInt(kinds.size())));
    }

    private void strike(Fault fault) {
        FakeHypervisor.Host host =
                List.copyOf(world.hosts.hosts.values()).get(random.nextInt(world.hosts.hosts.size()));
        int seconds = 1 + random.nextInt(40);
        story.accept("FAULT " + fault + ", " + seconds + " s");
        strikes++;
        troubleFor(0);
        switch (fault) {
            case KILL -> world.kill();
            case DEATH_IN_A_WRITE, POWER_LOSS -> disk.callsUntilDeath = random.nextInt(24);
            case FULL_DISK -> {
                disk.room = random.nextInt(3000);
                lasting(seconds, () -> disk.room += 1L << 40);
            }
            case DISK_ERROR -> {
                disk.callsUntilFailure = random.nextInt(30);
                lasting(seconds, () -> disk.callsUntilFailure = -1);
            }
            case LATE_ACTIONS -> {
                lateUntil = world.time.millis() + 1000L * seconds;
                troubleFor(seconds + 60);
            }
            case FAILED_ACTIONS -> {
                failingUntil = world.time.millis() + 1000L * seconds;
                troubleFor(seconds);
            }
            case GUEST_ENDS -> host.running.keySet().stream().findFirst().ifPresent(this::endGuest);
            case SILENT_HOST -> {
                host.isReachable = false;
                lasting(seconds, () -> host.isReachable = true);
            }
            case HOST_FAILURE -> failHost(host, seconds);
            case HOST_SHUTDOWN -> shutDown(host, seconds);
            case RESTORE -> restore();
            case PLUGIN -> failPlugins(seconds);

            case FOREIGN_VMS -> {
                host.foreign = World.VM;
                lasting(seconds, () -> host.foreign = Capacity.NOTHING);
            }
            case CLOCK_FORWARD -> world.time.step(random.nextInt(120));
            case CLOCK_BACK -> {
                world.time.step(-seconds);
                troubleFor(seconds);
            }
            default -> reconfigure(fault);
        }
    }

    /** Checkpoints are few among the writes, and have the most steps to get right. */
    private void aimAtCheckpoint() {
        Fault fault = List.of(Fault.DEATH_IN_A_WRITE, Fault.POWER_LOSS, Fault.DISK_ERROR, Fault.FULL_DISK)
                .get(random.nextInt(4));
        if (isActive && kinds.contains(fault)) {
            strike(fault);
        }
    }

    /** From some call on, once or a few times. A plug-in that was turned off for it is back after a restart. */
    private void failPlugins(int seconds) {
        int[] callsLeft = {random.nextInt(30)};
        int failures = 1 + random.nextInt(2) * random.nextInt(4);
        Flaky.FAILS.set(() -> callsLeft[0]-- <= 0 && callsLeft[0] >= -failures);
        lasting(seconds, () -> {
            Flaky.FAILS.remove();
            if (world.server != null && world.server.hasPluginOff()) {
                world.server.stop();
            }
        });
    }

    private void endGuest(String name) {
        boolean byItself = random.nextBoolean();
        if (byItself) {
            endedByGuests.add(FakeHypervisor.leaseOf(name));
        }
        world.hosts.end(name, byItself);
    }

    /** It loses power and comes back. An operator may mark it as failed until then, which takes two restarts. */
    private void failHost(FakeHypervisor.Host host, int seconds) {
        host.running.clear();
        host.isReachable = false;
        if (random.nextBoolean()) {
            world.kill();
            world.hosts.markAsFailed(host);
        }
        lasting(seconds, () -> {
            if (host.isFailed) {
                world.kill();
            }
            host.isReachable = true;
            host.isFailed = false;
        });
    }

    private void shutDown(FakeHypervisor.Host host, int seconds) {
        world.hosts.shutDownGuests(host);
        lasting(random.nextInt(6), () -> {
            host.isReachable = false;
            lasting(seconds, () -> {
                host.isReachable = true;
                host.isShuttingDown = false;
            });
        });
    }

    void mayTakeBackup() {
        if (kinds.contains(Fault.RESTORE) && world.config.hasRealHosts() && random.nextInt(4) == 0) {
            backups.add(StoreCopy.of(world.store));
        }
    }

    /** Later backups go, since they would tell of leases whose ids may now be given again. */
    private void restore() {
        if (!backups.isEmpty()) {
            int chosen = random.nextInt(backups.size());
            toRestore = backups.get(chosen);
            backups.subList(chosen + 1, backups.size()).clear();
            troubleFor(60);
            world.kill();
        }
    }

    /** For a start of the server. It is null unless that should begin on a backup. */
    StoreCopy takeBackupToRestore() {
        StoreCopy backup = toRestore;
        toRestore = null;
        return backup;
    }

    private void reconfigure(Fault fault) {
        if (fault == Fault.NEW_POLICIES) {
            world.config = Policies.draw(random, world.config.hasRealHosts());
        } else if (world.config.hasRealHosts()) {
            world.kill();
            world.hosts.addHost(Capacity.of(200, 1024));
        } else {
            world.kill();
            world.simulatedSite = drawSite();
        }
        if (world.server != null) {
            world.server.stop();
        }
    }

    Site drawSite() {
        Nodes hosts = new Nodes(List.of(
                new NodeSet(1 + random.nextInt(3), Capacity.of(100L * (1 + random.nextInt(3)), 1024)),
                new NodeSet(1 + random.nextInt(2), Capacity.of(200, 1024))));
        return new Site(
                hosts,
                List.of(new HostTraits("", 1000, 250, hostsFailByThemselves() ? 15 : 0), HostTraits.USUAL),
                null);
    }

    /** The next start may die too, before it has recovered. */
    private void afterDeath() {
        boolean losesPower = isActive && kinds.contains(Fault.POWER_LOSS) && random.nextInt(4) > 0;
        story.accept(losesPower ? "The server loses power" : "The server has ended");
        Uncheck.run(disk::release);
        if (losesPower) {
            Uncheck.run(disk::losePower);
        }
        if (isActive && kinds.contains(Fault.DEATH_IN_A_WRITE) && random.nextInt(4) == 0) {
            disk.callsUntilDeath = random.nextInt(10);
        }
        lasting(random.nextInt(4) == 0 ? random.nextInt(80) : 0, () -> {
            if (world.server == null) {
                world.begin();
            }
        });
    }

    /** What lasts for a time still runs out. */
    void stop() {
        isActive = false;
        disk.callsUntilDeath = -1;
    }
}
