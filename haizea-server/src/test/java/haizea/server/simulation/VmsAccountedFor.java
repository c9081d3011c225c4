package haizea.server.simulation;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** No VM runs twice, starts from an old disk or loses its disk too soon, and none is left behind. */
final class VmsAccountedFor extends Checker {
    private final World world;
    private final Map<Integer, Long> finishedAt = new HashMap<>();

    VmsAccountedFor(World world) {
        this.world = world;
        world.hosts.onDiscard = name -> require(
                finishedAt.getOrDefault(FakeHypervisor.leaseOf(name), NEVER)
                                <= world.time.secondsPassed() + 1 - world.hosts.keepSeconds
                        || world.hosts.stranded.contains(name),
                () -> name + " lost its last disk too soon");
    }

    @Override
    void writing(Collection<Lease> changed, Map<String, String> notes) {
        changed.stream()
                .filter(lease -> lease.stage() == Stage.FINISHED)
                .forEach(lease -> finishedAt.put(lease.id(), world.time.secondsPassed()));
    }

    @Override
    void atEnd() {
        world.hosts.harms.stream()
                .filter(harm -> !harm.endsWith("old disk")
                        || !world.log.toString().contains(harm.split(" ")[0] + "; that one stays"))
                .forEach(findings::add);
        world.hosts.hosts.forEach((name, host) -> {
            require(host.running.isEmpty(), () -> host.running.keySet() + " still run on " + name);
            require(
                    Stream.concat(host.disks.keySet().stream(), host.memories.keySet().stream())
                            .allMatch(this::isSaidToStay),
                    () -> "files of " + host.disks.keySet() + " are left on " + name);
        });
    }

    private boolean isSaidToStay(String vm) {
        return world.hosts.stranded.contains(vm) || world.log.toString().contains(", as " + vm + ";");
    }
}
