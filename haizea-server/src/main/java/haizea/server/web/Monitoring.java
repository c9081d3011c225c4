package haizea.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** {@code /healthz}, and {@code /metrics} in Prometheus's text format. No label holds a user's text. */
public final class Monitoring {
    private static final long HEALTH_SECONDS = 5;
    private static final String PREFIX = "haizea_";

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
        return engine.ask(EngineCommand.Kind.NEW_WORK, transaction -> {
                    transaction.requireUnusedIds();
                    return true;
                })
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
        return CompletableFuture.supplyAsync(() -> {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            Uncheck.run(() -> PrometheusTextFormatWriter.create().write(text, measure()));
            return Reply.of(HttpURLConnection.HTTP_OK, PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
        });
    }

    private MetricSnapshots measure() {
        Snapshot snapshot = store.snapshot();
        Map<Labels, Long> leases = new HashMap<>();
        long vms = 0;
        long cpu = 0;
        long queued = 0;
        for (Lease lease : snapshot.live().values()) {
            leases.merge(
                    Labels.of(
                            "type", lease.type().label(), "state", lease.state().label()),
                    1L,
                    Long::sum);
            queued += lease.stage() == Stage.QUEUED ? 1 : 0;
            if (lease.stage() == Stage.RUNNING) {
                vms += lease.request().nodes().count();
                cpu += lease.request().nodes().totalCpu();
            }
        }
        Map<Labels, Long> hosts = new HashMap<>();
        Stream.of(HostCondition.Status.values()).forEach(status -> hosts.put(label(status), 0L));
        enactor.hosts().forEach(host -> hosts.merge(label(host.condition().status()), 1L, Long::sum));
        long siteCpu = enactor.hosts().stream()
                .mapToLong(host -> host.capacity().cpu())
                .sum();
        Runtime runtime = Runtime.getRuntime();
        return MetricSnapshots.of(
                gauge("leases", "Unfinished leases.", leases),
                gauge("queue_length", "Leases that wait without a reservation.", queued),
                gauge("running_vms", "VMs of running leases.", vms),
                gauge("running_cores", "Their share of cores.", (double) cpu / 100),
                gauge("site_cores", "The hosts' cores.", (double) siteCpu / 100),
                gauge("hosts", "Hosts.", hosts),
                counter("submissions", "Leases ever asked for.", Map.of(Labels.EMPTY, snapshot.nextId() - 1)),
                counter(
                        "events",
                        "Events since the start.",
                        events.counts().entrySet().stream()
                                .collect(Collectors.toMap(
                                        count -> Labels.of("type", count.getKey()), Map.Entry::getValue))),
                gauge("webhook_backlog", "Events that the webhook has yet to take.", events.backlog()),
                gauge("heap_bytes", "Memory in use.", runtime.totalMemory() - runtime.freeMemory()));
    }

    private static Labels label(HostCondition.Status status) {
        return Labels.of("status", status.name().toLowerCase(Locale.ROOT));
    }

    private static GaugeSnapshot gauge(String name, String help, Number value) {
        return gauge(name, help, Map.of(Labels.EMPTY, value));
    }

    private static GaugeSnapshot gauge(String name, String help, Map<Labels, ? extends Number> values) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(PREFIX + name).help(help);
        values.forEach((labels, value) -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        return gauge.build();
    }

    private static CounterSnapshot counter(String name, String help, Map<Labels, ? extends Number> values) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name(PREFIX + name).help(help);
        values.forEach((labels, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        return counter.build();
    }
}
