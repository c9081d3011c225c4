package haizea.server.simulation.checks;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.server.simulation.StoreCopy;
import haizea.server.simulation.World;
import haizea.server.simulation.fakes.FakeHypervisor;
import haizea.server.store.Batch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Work goes only when its lease's retention has ended. No new lease gets an id that a host knows. */
public final class NoWorkDeleted extends Checker {
    private final World world;
    private final Map<Integer, Long> finishedAt = new HashMap<>();
    private final Set<Integer> known = new HashSet<>();

    public NoWorkDeleted(World world) {
        this.world = world;
        world.hosts.storage.onWorkDeleted = name -> require(
                finishedAt.getOrDefault(FakeHypervisor.leaseOf(name), NEVER)
                        <= world.time.secondsPassed() + 1 - world.hosts.storage.keepSeconds,
                () -> "work of " + name + " was deleted too soon");
    }

    @Override
    void writing(Batch batch) {
        for (Lease lease : batch.leases()) {
            if (lease.stage() == Stage.FINISHED) {
                finishedAt.put(lease.id(), world.time.secondsPassed());
            }
            if (known.add(lease.id())) {
                require(
                        world.hosts.hosts.values().stream()
                                .flatMap(host -> host.disks.keySet().stream())
                                .noneMatch(vm ->
                                        FakeHypervisor.leaseOf(vm) == lease.id() && !world.hosts.stranded.contains(vm)),
                        () -> "a new lease got the id " + lease.id() + ", which a host knows");
            }
        }
    }

    @Override
    public void restored(StoreCopy backup) {
        known.retainAll(backup.leases().keySet());
        finishedAt
                .keySet()
                .removeIf(id -> !known.contains(id) || backup.leases().get(id).stage() != Stage.FINISHED);
    }
}
