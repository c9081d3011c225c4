package haizea.server;

import static java.util.Objects.requireNonNull;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.EventOptions;
import haizea.config.options.LimitOptions;
import haizea.config.options.Options;
import haizea.config.options.SchedulingOptions;
import haizea.config.options.ServerOptions;
import haizea.config.workload.Provenance;
import haizea.core.accounting.Accounting;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Site;
import haizea.core.policy.Limits;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.data.DataFileReader;
import haizea.formats.data.DataFileWriter;
import haizea.formats.log.Log;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import haizea.server.engine.BatchBuilder;
import haizea.server.engine.DurableScheduler;
import haizea.server.engine.Enactor;
import haizea.server.engine.Engine;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.Reporting;
import haizea.server.engine.SchedulerSetup;
import haizea.server.events.EventLog;
import haizea.server.hosts.ServerPort;
import haizea.server.hosts.SimulatedEnactor;
import haizea.server.http.Endpoint;
import haizea.server.http.HttpFront;
import haizea.server.http.Router;
import haizea.server.service.LeaseService;
import haizea.server.store.LeaseStore;
import haizea.server.store.MemoryStore;
import haizea.server.store.StoreException;
import haizea.server.store.StoreWriter;
import haizea.server.store.disk.DiskStore;
import haizea.server.store.encoding.Encoder;
import haizea.server.usage.Usage;
import haizea.server.web.AccessGuard;
import haizea.server.webhook.Webhook;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A running server. */
public final class Server implements AutoCloseable {
    private final Configuration config;
    private final Console console;
    private final Clock clock;
    private final LongSupplier monotonicMillis;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Reporting reporting;
    private final CompletableFuture<@Nullable Void> stopped = new CompletableFuture<>();

    /** Real hosts are not known until the store is open, and its leases are then put in their terms. */
    private final Site firstSite;

    private @Nullable RealHosts realHosts;
    private @Nullable Reloader reloader;

    private String url = "";

    private Server(
            Configuration config, Console console, PrintWriter logOutput, Clock clock, LongSupplier monotonicMillis) {
        this.config = config;
        this.monotonicMillis = monotonicMillis;
        this.console = console;
        this.clock = clock;
        firstSite = config.hasRealHosts() ? ServerSetup.NO_HOSTS : ServerSetup.site(config, console::warn);
        Log log = new Log(logOutput, config.get(Options.LOGLEVEL), time -> WallClockTimes.local(time, clock.getZone()));
        reporting = new Reporting(
                log, firstSite, now(), 60 * config.find(Options.STATUS_INTERVAL).orElse(0L));
    }

    /**
     * Returns once it answers requests. What the operator should see at once goes to the console.
     *
     * @param hypervisor null if the hosts are simulated
     */
    public static Server start(
            Configuration config,
            @Nullable Hypervisor hypervisor,
            Console console,
            PrintWriter logOutput,
            Clock clock) {
        return start(
                config, hypervisor, console, logOutput, clock, () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    }

    static Server start(
            Configuration config,
            @Nullable Hypervisor hypervisor,
            Console console,
            PrintWriter logOutput,
            Clock clock,
            LongSupplier monotonicMillis) {
        Server server = new Server(config, console, logOutput, clock, monotonicMillis);
        try {
            server.start(hypervisor);
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    public String url() {
        return url;
    }

    /** Reads the certificate, the limits and the groups again. The log says what came of it. */
    public void reload() {
        requireNonNull(reloader).reload();
    }
    /** Completes when the server has ended or should: with the cause, if it could not go on. */
    public CompletableFuture<@Nullable Void> stopped() {
        return stopped;
    }

    private void start(@Nullable Hypervisor hypervisor) {
        SchedulingOptions.settings(config, firstSite);
        Endpoint endpoint = Endpoint.of(config);
        LeaseStore store = openStore();
        parts.push(store);
        ServerSetup.refuseOtherMode(config, store.snapshot());
        StoreWriter writer = new StoreWriter(store);

        Engine engine = new Engine(reporting, clock, monotonicMillis);
        AccessGuard guard = AccessSetup.guard(config, endpoint, store, engine, console);
        Enactor enactor = hypervisor == null ? simulatedHosts(store) : realHosts(hypervisor, engine, writer);
        Site siteAtStart = enactor.site();
        LimitOptions.warnOfUnknownResources(config, siteAtStart, console::warn);

        Optional<Webhook.Target> webhook = ServerSetup.webhook(config);
        EventLog events = new EventLog(store, clock.getZone(), webhook.isPresent());
        Usage usage = new Usage(store, clock.getZone(), SchedulingOptions.halfLifeSeconds(config));
        RouterSetup interfaces = new RouterSetup(
                config, clock, engine, store, enactor, realHosts == null ? null : realHosts.supervisor());
        LeaseService service = interfaces.leases();
        Set<Integer> before = store.snapshot().live().keySet();
        // The port comes before recovery, so that a start that fails has changed no lease.
        HttpFront front = listen(endpoint, interfaces.router(guard, events, usage));
        parts.push(front);
        config.find(Options.DATAFILE).ifPresent(file -> account(file, enactor.site()));
        SchedulerSetup setup = new SchedulerSetup(config);
        startEngine(
                engine,
                setup,
                enactor,
                writer,
                new BatchBuilder(store, events, usage, config.get(EventOptions.END_NOTICE)));
        webhook.ifPresent(target -> parts.push(
                new Webhook(target, store, engine, events, problem -> reporting.problem(now(), problem)).start()));
        startReloader(endpoint, engine, setup, siteAtStart);
        long failed = before.stream()
                .filter(id -> !store.snapshot().live().containsKey(id))
                .filter(id -> service.lease(id).state() == LeaseState.FAIL)
                .count();
        if (failed > 0) {
            console.warn(Words.count(failed, "lease") + " failed at this start; the log says why");
        }

        front.open();
        url = endpoint.url(front.port());
        reporting.problem(
                now(),
                "Listening on " + url + ", with "
                        + Words.count(enactor.hosts().size(), hypervisor == null ? "simulated host" : "host") + " and "
                        + Words.count(store.snapshot().live().size(), "unfinished lease"));
    }

    private void startReloader(Endpoint endpoint, Engine engine, SchedulerSetup setup, Site siteAtStart) {
        // Limits are not stored, so a full disk must not keep them out.
        Function<Limits, CompletableFuture<?>> useLimits =
                limits -> engine.ask(EngineCommand.Kind.QUESTION, transaction -> {
                    setup.replaceLimits(limits, transaction.scheduler());
                    return true;
                });
        reloader = new Reloader(config, siteAtStart, endpoint.tls(), useLimits, text -> reporting.problem(now(), text));
        parts.push(reloader);
    }

    private void startEngine(
            Engine engine, SchedulerSetup setup, Enactor enactor, StoreWriter writer, BatchBuilder batches) {
        if (realHosts != null) {
            realHosts.port().handOverToEngine();
        }
        engine.start(new DurableScheduler(enactor, setup, writer, reporting, batches), setup);
        parts.push(engine);
        endWith(engine.stopped());
        if (realHosts != null) {
            // It stops before the engine, whose last changes wait in the store for the next start.
            parts.push(realHosts.supervisor());
            realHosts.supervisor().beginSteering();
        }
    }

    private Enactor simulatedHosts(LeaseStore store) {
        ServerSetup.refuseMistypedSite(
                config, firstSite, store.snapshot().live().values());
        return new SimulatedEnactor(firstSite, SchedulingOptions.faults(config));
    }

    private Enactor realHosts(Hypervisor hypervisor, Engine engine, StoreWriter writer) {
        RealHosts hosts =
                RealHosts.of(hypervisor, new ServerPort(engine, writer, reporting, clock, this::stop), config, clock);
        realHosts = hosts;
        parts.push(hosts.supervisor());
        endWith(hosts.supervisor().stopped());
        return hosts.connect(config, console);
    }

    private void endWith(CompletableFuture<@Nullable Void> part) {
        var unused = part.whenComplete((nothing, failure) -> {
            if (failure != null) {
                stopped.completeExceptionally(failure);
            }
        });
    }

    private void stop(@Nullable String problem) {
        if (problem == null) {
            stopped.complete(null);
        } else {
            stopped.completeExceptionally(new EnvironmentException(problem));
        }
    }

    private LeaseStore openStore() {
        var unused = CompletableFuture.runAsync(Encoder::warmUp);
        Path folder = ServerSetup.storeFolder(config).orElse(null);
        if (folder == null) {
            return new MemoryStore();
        }
        try {
            return DiskStore.open(
                    folder,
                    firstSite,
                    1024 * config.get(ServerOptions.JOURNAL_SIZE),
                    problem -> reporting.problem(now(), problem));
        } catch (IOException e) {
            throw StoreException.cannot("open the store", folder, e);
        }
    }

    private HttpFront listen(Endpoint endpoint, Router router) {
        try {
            return new HttpFront(endpoint, router, defect -> reporting.defect(now(), defect));
        } catch (IOException e) {
            throw config.problem(
                    ServerOptions.SERVER_PORT,
                    "cannot listen on " + endpoint.url(endpoint.address().getPort()) + ": " + e.getMessage());
        }
    }

    private void account(Path file, Site site) {
        Provenance provenance = new Provenance(config, Map.of());
        if (!DataFileReader.isOursOrEmpty(file)) {
            throw config.problem(
                    Options.DATAFILE,
                    "datafile is '" + file + "', which holds something else; move it, or choose another name");
        }
        DataFileWriter data = new DataFileWriter(file);
        parts.push(data);
        reporting.account(
                new Accounting(
                        data, SchedulingOptions.probes(config), site, SchedulingOptions.settings(config, site), now()),
                () -> data.commit(provenance.describe()));
    }

    private long now() {
        return clock.instant().getEpochSecond();
    }

    /** Answers the requests that it has, and saves the accounts. Leases stay as they are, for the next start. */
    @Override
    public synchronized void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                reporting.defect(now(), e);
            }
        }
        stopped.complete(null);
    }
}
