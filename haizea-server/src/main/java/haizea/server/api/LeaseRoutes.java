package haizea.server.api;

import haizea.core.lease.Lease;
import haizea.enactment.LeaseView;
import haizea.server.access.Caller;
import haizea.server.engine.LeaseService;
import haizea.server.hosts.MachineService;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code leases}. */
public final class LeaseRoutes {
    private final LeaseService leases;
    private final @Nullable MachineService machines;
    private final LeaseJson json;

    public LeaseRoutes(LeaseService leases, @Nullable MachineService machines, LeaseJson json) {
        this.leases = leases;
        this.machines = machines;
        this.json = json;
    }

    public void addTo(Api api) {
        api.add(
                "GET",
                "leases/{id}",
                request -> details(request.caller(), request.number(1)).thenApply(Api::ok));
    }

    private CompletableFuture<Map<String, @Nullable Object>> details(Caller caller, int id) {
        Lease lease = leases.lease(id);
        return (machines == null ? CompletableFuture.completedFuture(LeaseView.NOTHING) : machines.view(id))
                .thenApply(view -> {
                    Map<String, @Nullable Object> fields = json.of(lease);
                    json.addMachines(fields, view, caller.mayChange(lease));
                    return fields;
                });
    }
}
