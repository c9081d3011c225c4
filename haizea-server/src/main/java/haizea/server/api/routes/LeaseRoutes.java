package haizea.server.api.routes;

import haizea.server.api.Api;
import haizea.server.api.Operation;
import haizea.server.api.answers.LeaseDetails;
import haizea.server.api.answers.LeaseSummary;
import haizea.server.api.answers.Receipts;
import haizea.server.api.answers.SeriesDetails;
import haizea.server.service.LeaseService;
import haizea.server.service.SubmissionService;
import java.time.ZoneId;
import java.util.concurrent.CompletableFuture;

/** Reading and cancelling one lease, or one series. */
public final class LeaseRoutes implements Api.Routes {

    private final LeaseService leases;
    private final LeaseInspector inspector;
    private final ZoneId zone;

    public LeaseRoutes(LeaseService leases, LeaseInspector inspector, ZoneId zone) {
        this.leases = leases;
        this.inspector = inspector;
        this.zone = zone;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                        "getLease", "GET leases/{id}", "A lease, with its history and its VMs.", LeaseDetails.class),
                request -> inspector.details(request.caller(), request.number(1)));
        api.add(
                Operation.of("cancelLease", "DELETE leases/{id}", "Cancels a lease.", LeaseSummary.class),
                request -> leases.cancel(request.caller(), request.number(1))
                        .thenApply(id -> LeaseSummary.of(leases.lease(id), zone)));
        api.add(
                Operation.of("getSeries", "GET series/{id}", "A series' rule and occurrences.", SeriesDetails.class),
                request -> CompletableFuture.supplyAsync(() -> series(request.number(1))));
        api.add(
                Operation.of(
                        "cancelSeries",
                        "DELETE series/{id}",
                        "Cancels the occurrences that have not begun.",
                        Receipts.Cancelled.class),
                request ->
                        leases.cancelSeries(request.caller(), request.number(1)).thenApply(Receipts.Cancelled::new));
    }

    private SeriesDetails series(int id) {
        SubmissionService.Series series = leases.series(id);
        return new SeriesDetails(
                id,
                series.rule(),
                series.zone(),
                leases.between(id, id + series.count() - 1).stream()
                        .map(lease -> LeaseSummary.of(lease, zone))
                        .toList());
    }
}
