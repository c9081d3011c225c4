package haizea.server.simulation.checks;

import haizea.core.lease.Lease;
import haizea.enactment.disks.UnclaimedDisks;
import haizea.server.simulation.StoreCopy;
import haizea.server.simulation.World;
import haizea.server.simulation.fakes.FakeHypervisor;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** No VM runs twice or starts from an old disk, and no VM or file is left behind that the admins do not know of. */
public final class VmsAccountedFor extends Checker {
    private final World world;

    /** VMs that a restored backup never saw run. They are strays if the server dies before it adopts them. */
    private final Set<String> forgotten = new HashSet<>();

    public VmsAccountedFor(World world) {
        this.world = world;
    }

    @Override
    public void restored(StoreCopy backup) {
        world.hosts.runs.keySet().stream().filter(vm -> !isIn(backup, vm)).forEach(forgotten::add);
    }

    private boolean isIn(StoreCopy backup, String vm) {
        Lease lease = backup.leases().get(FakeHypervisor.leaseOf(vm));
        return lease != null
                && (lease.stage().occupiesHosts() || lease.progress().hasRun())
                && IntStream.range(0, lease.request().nodes().count())
                        .anyMatch(number ->
                                world.hosts.nameOf(lease.request(), number).equals(vm));
    }

    @Override
    public void atEnd() {
        world.hosts.harms.stream()
                .filter(harm -> !harm.endsWith("old disk")
                        || !world.log.toString().contains(" as " + harm.split(" ")[0] + "-aside"))
                .forEach(findings::add);
        Set<String> listed = world.config.hasRealHosts() && world.isUp()
                ? world.supervisor().unclaimedDisks().list().stream()
                        .map(UnclaimedDisks.Disk::name)
                        .collect(Collectors.toSet())
                : Set.of();
        world.hosts.hosts.forEach((name, host) -> {
            require(host.running.isEmpty(), () -> host.running.keySet() + " still run on " + name);
            require(
                    Stream.concat(host.disks.keySet().stream(), host.memories.keySet().stream())
                            .allMatch(vm -> listed.contains(vm) && mayStay(vm)),
                    () -> "files of " + host.disks.keySet() + " are left on " + name);
        });
    }

    private boolean mayStay(String vm) {
        return vm.contains("-aside") || world.hosts.stranded.contains(vm) || forgotten.contains(vm);
    }
}
