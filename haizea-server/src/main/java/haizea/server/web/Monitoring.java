package haizea.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.server.engine.CommandQueue;
import haizea.server.engine.Enactor;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.Refusal;
import haizea.server.events.EventLog;
import haizea.server.http.Reply;
import haizea.server.store.LeaseStore;
import haizea.server.store.Snapshot;
import java.net.HttpURLConnection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /healthz}, and {@code /metrics} in Prometheus's text format. No label holds a user's text. */
public final class Monitoring {
    private static final long HEALTH_SECONDS = 5;

    private final CommandQueue engine;
    private final LeaseStore store;
    private final Enactor enactor;
    private final EventLog events;

    public Monitoring(CommandQueue engine, LeaseStore store, Enactor enactor, EventLog events) {
        this.engine = engine;
        this.store = store;
        this.enactor = enactor;
        this.events = events;
    }

    /** Well if the engine answers, and would take a lease. */
    CompletableFuture<Reply> health() {
        return engine.ask(EngineCommand.Kind.NEW_WORK, transaction -> true)
                .orTimeout(HEALTH_SECONDS, TimeUnit.SECONDS)
                .handle((well, failure) -> failure == null
                        ? Reply.of(HttpURLConnection.HTTP_OK, "text/plain", "ok\n".getBytes(UTF_8))
                        : Reply.of(
                                HttpURLConnection.HTTP_UNAVAILABLE,
                                "text/plain",
                                ((failure instanceof Refusal ? failure.getMessage() : "the scheduler does not answer")
                                                + "\n")
                                        .getBytes(UTF_8)));
    }

    CompletableFuture<Reply> metrics() {
        return CompletableFuture.supplyAsync(() -> Reply.of(
                HttpURLConnection.HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text().getBytes(UTF_8)));
    }

    private String text() {
        Snapshot snapshot = store.snapshot();
        Map<String, Long> leases = new TreeMap<>();
        long vms = 0;
        long cpu = 0;
        long queued = 0;
        for (Lease lease : snapshot.live().values()) {
            leases.merge(
                    "{type=\"" + lease.type().label() + "\",state=\""
                            + lease.state().label() + "\"}",
                    1L,
                    Long::sum);
            queued += lease.stage() == Stage.QUEUED ? 1 : 0;
            if (lease.stage() == Stage.RUNNING) {
                vms += lease.request().nodes().count();
                cpu += lease.request().nodes().totalCpu();
            }
        }
        Map<String, Long> hosts = new TreeMap<>();
        Stream.of(HostCondition.Status.values()).forEach(status -> hosts.put(label(status), 0L));
        enactor.hosts().forEach(host -> hosts.merge(label(host.condition().status()), 1L, Long::sum));
        long siteCpu = enactor.hosts().stream()
                .mapToLong(host -> host.capacity().amount(Capacity.CPU))
                .sum();
        Runtime runtime = Runtime.getRuntime();
        return metric("leases", "Unfinished leases.", leases)
                + metric("queue_length", "Leases that wait without a reservation.", Map.of("", queued))
                + metric("running_vms", "VMs of running leases.", Map.of("", vms))
                + metric("running_cores", "Their share of cores.", Map.of("", (double) cpu / 100))
                + metric("site_cores", "The hosts' cores.", Map.of("", (double) siteCpu / 100))
                + metric("hosts", "Hosts.", hosts)
                + metric("submissions_total", "Leases ever asked for.", Map.of("", snapshot.nextId() - 1))
                + metric(
                        "events_total",
                        "Events since the start.",
                        events.counts().entrySet().stream()
                                .collect(Collectors.toMap(
                                        count -> "{type=\"" + count.getKey() + "\"}", Map.Entry::getValue)))
                + metric("webhook_backlog", "Events that the webhook has yet to take.", Map.of("", events.backlog()))
                + metric("heap_bytes", "Memory in use.", Map.of("", runtime.totalMemory() - runtime.freeMemory()));
    }

    private static String label(HostCondition.Status status) {
        return "{status=\"" + status.name().toLowerCase(Locale.ROOT) + "\"}";
    }

    private static String metric(String shortName, String help, Map<String, ? extends Number> byLabels) {
        String name = "haizea_" + shortName;
        StringBuilder text = new StringBuilder("# HELP " + name + " " + help + "\n# TYPE " + name
                + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
        new TreeMap<>(byLabels).forEach((labels, value) -> text.append(name + labels + " " + value + "\n"));
        return text.toString();
    }
}
