package haizea.server.api;

import haizea.config.options.LibvirtOptions;
import haizea.config.options.Options;
import haizea.config.options.ServerOptions;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.enactment.LeaseView;
import haizea.formats.text.InputException;
import haizea.server.access.Caller;
import haizea.server.engine.Idempotency;
import haizea.server.http.Reply;
import haizea.server.service.LeaseService;
import haizea.server.service.MachineService;
import haizea.server.service.Submission;
import haizea.server.service.SubmissionService;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One lease, or one series. */
final class LeaseRoutes {
    private final Services services;
    private final LeaseService leases;
    private final LeaseJson json;

    LeaseRoutes(Services services) {
        this.services = services;
        leases = services.leases();
        json = services.json();
    }

    void addTo(Api api) {
        api.add(LeaseForm.SUBMIT, this::submit);
        api.add(
                Operation.of("GET leases/{id}", "A lease, with its history and its VMs.", "Lease"),
                request -> details(request.caller(), request.number(1)).thenApply(Api::ok));
        api.add(
                LeaseForm.CHANGE,
                request -> change(request)
                        .thenCompose(id -> details(request.caller(), id))
                        .thenApply(Api::ok));
        api.add(
                Operation.of("DELETE leases/{id}", "Cancels a lease.", "Lease"),
                request -> leases.cancel(request.caller(), request.number(1))
                        .thenApply(id -> Api.ok(json.of(leases.lease(id)))));
        api.add(
                Operation.of("GET series/{id}", "A series' rule and occurrences.", "Series"),
                request -> CompletableFuture.supplyAsync(() -> series(request.number(1))));
        api.add(
                Operation.of("DELETE series/{id}", "Cancels the occurrences that have not begun.", "Cancelled"),
                request -> leases.cancelSeries(request.caller(), request.number(1))
                        .thenApply(ids -> Api.ok(Map.of("cancelled", ids))));
    }

    private CompletableFuture<Reply> submit(ApiRequest request) {
        Submission submission = LeaseForm.submission(request.fields(), services.zone());
        if (request.fields().flag("dry_run")) {
            return services.submissions()
                    .preview(request.caller(), submission)
                    .thenApply(previews -> answer(
                            submission,
                            json.of(previews.get(0)),
                            () -> previews.stream().map(json::of).toList()));
        }
        return services.submissions()
                .submit(
                        request.caller(),
                        submission,
                        Idempotency.of(request.headers().get("Idempotency-Key"), request.body()))
                .thenCompose(ids -> details(request.caller(), ids.get(0))
                        .thenApply(first -> answer(
                                submission,
                                first,
                                () -> ids.stream()
                                        .map(leases::lease)
                                        .map(json::of)
                                        .toList())));
    }

    private static Reply answer(Submission submission, Map<String, @Nullable Object> first, Supplier<List<?>> all) {
        if (submission.repeat() != null) {
            first.put("occurrences", all.get());
        }
        return Api.ok(first);
    }

    private CompletableFuture<Integer> change(ApiRequest request) {
        Fields fields = request.fields();
        boolean amends = Stream.of("duration", "start", "deadline", "vms").anyMatch(fields::has);
        if (amends == fields.flag("end")) {
            throw new InputException("give a new duration, start, deadline or number of VMs; or else end it");
        }
        if (!amends) {
            return leases.end(request.caller(), request.number(1));
        }
        MachineService machines = services.machines();
        fields.whole("vms", 1, 1, services.config().get(ServerOptions.MAX_VMS));
        return leases.change(request.caller(), request.number(1), (was, now) -> {
            if (fields.has("vms") && machines != null && !machines.mayResize(was)) {
                throw new InputException("its VMs are those of its group, so it cannot be resized");
            }
            return LeaseForm.changed(was, fields, now, services.zone());
        });
    }

    private CompletableFuture<Map<String, @Nullable Object>> details(Caller caller, int id) {
        Lease lease = leases.lease(id);
        MachineService machines = services.machines();
        CompletableFuture<Map<String, @Nullable Object>> plain = lease.stage() != Stage.QUEUED
                ? CompletableFuture.completedFuture(json.of(lease))
                : leases.ask(scheduler -> scheduler.forecast().waiting(id))
                        .thenApply(waiting -> waiting.map(json::of).orElseGet(() -> json.of(lease)));
        return plain.thenCombine(
                machines == null ? CompletableFuture.completedFuture(LeaseView.NOTHING) : machines.view(id),
                (fields, view) -> {
                    json.addDetails(fields, lease, view, caller.mayChange(lease));
                    fields.put(
                            "expects_addresses",
                            services.config().get(Options.MODE) == Options.Mode.LIBVIRT
                                    && !services.config()
                                            .get(LibvirtOptions.NETWORK)
                                            .matches("(?i)none|user"));
                    return fields;
                });
    }

    private Reply series(int id) {
        SubmissionService.Series series = leases.series(id);
        return Api.ok(new TreeMap<>(Map.of(
                "id",
                id,
                "repeat",
                series.rule(),
                "zone",
                series.zone(),
                "occurrences",
                leases.between(id, id + series.count() - 1).stream()
                        .map(json::of)
                        .toList())));
    }
}
