package haizea.server.simulation.checks;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.server.engine.MaintenanceWindows;
import haizea.server.simulation.World;
import haizea.server.store.Batch;
import haizea.server.store.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** No stored plan asks more of a host than it has, or uses one under maintenance; nor do the VMs that really run. */
public final class NoOverbooking extends Checker {
    private record Stay(int lease, long start, long end, Capacity size) {}

    private final World world;
    private boolean plansChange;

    public NoOverbooking(World world) {
        this.world = world;
    }

    @Override
    void writing(Batch batch) {
        plansChange = !batch.leases().isEmpty()
                || batch.records().stream().anyMatch(record -> record.type().equals(MaintenanceWindows.LAST_ID.type()));
    }

    @Override
    void written(boolean isStored) {
        if (!isStored || !plansChange) {
            return;
        }
        Snapshot stored = world.store.snapshot();
        List<Maintenance> windows = MaintenanceWindows.all(stored, world.server.enactor.hosts());
        staysByHost(stored).forEach((host, stays) -> {
            for (Stay stay : stays) {
                long cpu = 0;
                long memory = 0;
                for (Stay other : stays) {
                    boolean isThere = other.start <= stay.start && stay.start < other.end;
                    cpu += isThere ? other.size.amount(Capacity.CPU) : 0;
                    memory += isThere ? other.size.amount(Capacity.MEMORY) : 0;
                }
                require(
                        cpu <= capacity(host).amount(Capacity.CPU)
                                && memory <= capacity(host).amount(Capacity.MEMORY),
                        () -> "host " + host + " is overbooked from " + stay.start + ", by lease " + stay.lease
                                + " and others");
                require(
                        windows.stream()
                                .noneMatch(window -> window.hosts().get(host)
                                        && window.start() < stay.end
                                        && stay.start < window.end()),
                        () -> "lease " + stay.lease + " is planned on host " + host + " during its maintenance");
            }
        });
    }

    private Capacity capacity(int host) {
        if (world.config.hasRealHosts()) {
            return world.hosts.hosts.get(world.server.enactor.hosts().get(host).name()).capacity;
        }
        return host < world.simulatedSite.hosts().count() ? world.simulatedSite.capacity(host) : Capacity.NOTHING;
    }

    private Map<Integer, List<Stay>> staysByHost(Snapshot stored) {
        Map<Integer, List<Stay>> stays = new TreeMap<>();
        for (Lease lease : stored.live().values()) {
            for (Slot slot : lease.plan()) {
                int[] hosts = slot.placement().hostOfEachVm();
                require(
                        hosts.length == lease.request().nodes().count(),
                        () -> "not every VM of lease " + lease.id() + " has a host");
                for (int vm = 0; vm < hosts.length && slot.end() > Math.max(slot.start(), stored.time()); vm++) {
                    stays.computeIfAbsent(hosts[vm], any -> new ArrayList<>())
                            .add(new Stay(
                                    lease.id(),
                                    Math.max(slot.start(), stored.time()),
                                    slot.end(),
                                    lease.request().nodes().get(vm)));
                }
            }
        }
        return stays;
    }

    @Override
    public void atEnd() {
        findings.addAll(world.hosts.overbookings);
    }
}
