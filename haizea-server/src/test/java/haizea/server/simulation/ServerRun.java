package haizea.server.simulation;

import haizea.config.options.Configuration;
import haizea.config.options.PlacementOptions;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.enactment.Supervisor;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Timeouts;
import haizea.formats.log.Log;
import haizea.formats.text.WallClockTimes;
import haizea.server.engine.BatchBuilder;
import haizea.server.engine.ClockReading;
import haizea.server.engine.CommandQueue;
import haizea.server.engine.DurableScheduler;
import haizea.server.engine.Enactor;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.FaultBarrier;
import haizea.server.engine.Reporting;
import haizea.server.engine.SchedulerSetup;
import haizea.server.engine.Transaction;
import haizea.server.events.EventLog;
import haizea.server.hosts.RealEnactor;
import haizea.server.hosts.ServerPort;
import haizea.server.hosts.SimulatedEnactor;
import haizea.server.service.LeaseService;
import haizea.server.service.MaintenanceService;
import haizea.server.service.SubmissionService;
import haizea.server.simulation.fakes.FakeDisk;
import haizea.server.store.LeaseStore;
import haizea.server.store.StoreException;
import haizea.server.store.StoreWriter;
import haizea.server.usage.Usage;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;

/** One run of the server, until it dies. Its threads are events on the world's timeline. */
public final class ServerRun implements CommandQueue {
    Supervisor supervisor;
    LeaseService leases;
    SubmissionService submissions;
    MaintenanceService maintenance;
    public Enactor enactor;

    private final World world;
    private final Configuration config;
    private final Queue<Runnable> inbox = new ArrayDeque<>();
    private final List<EngineCommand<?>> commands = new ArrayList<>();
    private final Set<Runnable> actions = new LinkedHashSet<>();
    private final Queue<Runnable> checkpoints = new ArrayDeque<>();
    private final Reporting reporting;
    private StoreWriter writer;
    private ServerPort port;
    private DurableScheduler scheduler;
    private FaultBarrier barrier;
    private final int logFrom;

    ServerRun(World world) {
        this.world = world;
        config = world.config;
        logFrom = world.log.getBuffer().length();

        Log lines = new Log(
                new PrintWriter(world.log), world.logLevel, second -> WallClockTimes.local(second, ZoneOffset.UTC));
        reporting = new Reporting(
                lines,
                config.hasRealHosts() ? new Site(Nodes.of(1, World.VM)) : world.simulatedSite,
                world.time.seconds(),
                0);
    }

    void begin() {
        later(0, () -> {
            world.store = Uncheck.apply(world.opening, this::checkpoint);

            writer = new StoreWriter(world.store);

            if (config.hasRealHosts()) {
                port = new ServerPort(this, writer, reporting, world.time::instant, problem -> later(0, world::kill));
                supervisor = new Supervisor(
                        world.hypervisors.apply(world.hosts),
                        port,
                        Timeouts.of(config),
                        new SupervisorClock(world.time::instant, world.time::millis),
                        new SupervisorExecutors(this::offload, this::post),
                        SchedulingOptions.images(config),
                        world.passwords);
                port.passLooksTo(source -> post(() -> supervisor.lookAgain(source)));
            } else {
                startEngine(new SimulatedEnactor(
                        PlacementOptions.site(config, world.simulatedSite), SchedulingOptions.faults(config)));
            }
            tick();
        });
    }

    /** As on SIGTERM. */
    void stop() {
        later(0, () -> {
            finishCheckpoint();
            Uncheck.run(world.store::close);
            world.kill();
        });
    }

    /** Some of the calls that were under way have reached their hosts, and nobody hears of it. */
    void die() {
        actions.stream()
                .filter(any -> world.delay.getAsLong() % 2 == 1)
                .toList()
                .forEach(Runnable::run);
    }

    /** Only the disk's own failure may end the server. Any other exception is a finding. */
    private void later(long millis, Runnable work) {
        world.time.after(millis, () -> {
            try {
                if (world.server == this) {
                    work.run();
                }
            } catch (FakeDisk.Death e) {
                world.kill();
            } catch (UncheckedIOException | StoreException e) {
                if (!(e.getCause() instanceof FakeDisk.Failure)) {
                    throw e;
                }
                world.kill();
            }
        });
    }

    private void checkpoint(Runnable work) {
        checkpoints.add(work);
        later(50 * world.delay.getAsLong(), this::finishCheckpoint);
    }

    private void finishCheckpoint() {
        if (!checkpoints.isEmpty()) {
            world.beforeCheckpoint.run();
            checkpoints.remove().run();
        }
    }

    private void offload(Runnable work) {
        actions.add(work);
        later(world.slowness.applyAsLong(supervisor) + world.delay.getAsLong(), () -> {
            actions.remove(work);
            work.run();
        });
    }

    private void post(Runnable work) {
        inbox.add(work);
        later(world.delay.getAsLong() / 10, this::supervise);
    }

    private void supervise() {
        if (!inbox.isEmpty()) {
            while (!inbox.isEmpty()) {
                inbox.remove().run();
            }
            supervisor.step();
        }
    }

    private void tick() {
        if (supervisor != null) {
            inbox.add(() -> {});
            supervise();
            if (scheduler == null
                    && supervisor.site() != null
                    && supervisor.site().hosts().totalCpu() > 0) {
                port.handOverToEngine();
                startEngine(new RealEnactor(supervisor, this::post, site -> PlacementOptions.site(config, site)));
                post(supervisor::beginSteering);
            }
        }
        serve();
        later(world.tickMillis, this::tick);
    }

    private void startEngine(Enactor hosts) {
        LeaseStore store = world.store;
        enactor = world.enactors.apply(hosts);
        SchedulerSetup setup = new SchedulerSetup(config);
        scheduler = new DurableScheduler(
                enactor,
                setup,
                writer,
                reporting,
                new BatchBuilder(
                        store,
                        new EventLog(store, ZoneOffset.UTC, false),
                        new Usage(store, ZoneOffset.UTC, SchedulingOptions.halfLifeSeconds(config)),
                        20));
        barrier = new FaultBarrier(scheduler, setup, reporting);
        leases = new LeaseService(this, store, ZoneOffset.UTC);
        submissions = new SubmissionService(this, new SubmissionService.Bounds(1000, 1000), null);
        maintenance = new MaintenanceService(this, store, enactor);
    }

    private void serve() {
        if (scheduler != null) {
            List<EngineCommand<?>> batch = List.copyOf(commands);
            commands.clear();
            ClockReading now = new ClockReading(world.time.seconds(), world.time.millis());
            if (world.pluginsMayFail) {
                barrier.advanceTo(now);
                barrier.run(batch, now);
            } else {
                scheduler.advanceTo(now);
                scheduler.run(batch);
            }
        }
    }

    boolean hasPluginOff() {
        return world.log.getBuffer().indexOf("is off until a restart", logFrom) >= 0;
    }

    @Override
    public <T> CompletableFuture<T> ask(EngineCommand.Kind kind, Function<Transaction, T> action) {
        EngineCommand<T> command = new EngineCommand<>(kind, action, new CompletableFuture<>());
        commands.add(command);
        later(world.delay.getAsLong() / 10, this::serve);
        return command.answer();
    }
}
