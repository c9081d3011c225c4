package haizea.server.api.routes;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Forecaster;
import haizea.enactment.LeaseView;
import haizea.server.access.Caller;
import haizea.server.api.answers.LeaseDetails;
import haizea.server.service.LeaseService;
import haizea.server.service.MachineService;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gathers a lease's details from the store, the scheduler and the real hosts, if there are any. */
public final class LeaseInspector {

    private final LeaseService leases;
    private final @Nullable MachineService machines;
    private final boolean expectsAddresses;
    private final ZoneId zone;

    public LeaseInspector(
            LeaseService leases, @Nullable MachineService machines, boolean expectsAddresses, ZoneId zone) {
        this.leases = leases;
        this.machines = machines;
        this.expectsAddresses = expectsAddresses;
        this.zone = zone;
    }

    CompletableFuture<LeaseDetails> details(Caller caller, int id) {
        Lease lease = leases.lease(id);
        CompletableFuture<Optional<Forecaster.Waiting>> queued = lease.stage() == Stage.QUEUED
                ? leases.ask(scheduler -> scheduler.forecast().waiting(id))
                : CompletableFuture.completedFuture(Optional.empty());
        return queued.thenCombine(
                machines == null ? CompletableFuture.completedFuture(LeaseView.NOTHING) : machines.view(id),
                (waiting, view) -> LeaseDetails.of(
                        lease, waiting.orElse(null), view, caller.mayChange(lease), expectsAddresses, zone));
    }
}
