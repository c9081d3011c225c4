package haizea.server.hosts;

import haizea.config.WallClockTimes;
import haizea.config.log.Log;
import haizea.config.log.LogLevel;
import haizea.config.options.Configuration;
import haizea.config.options.PlacementOptions;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.scheduling.ImageSettings;
import haizea.enactment.Patience;
import haizea.enactment.Supervisor;
import haizea.enactment.Workshop;
import haizea.server.engine.Chronicle;
import haizea.server.engine.DurableScheduler;
import haizea.server.engine.EventLog;
import haizea.server.engine.Order;
import haizea.server.engine.Orders;
import haizea.server.engine.Reporting;
import haizea.server.engine.Transaction;
import haizea.server.engine.Usage;
import haizea.server.store.LeaseStore;
import haizea.server.store.MemoryStore;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.apache.commons.io.function.Uncheck;

/** The real scheduler, store and supervisor on a fake clock and fake hosts, all on the test's thread. */
final class World {
    static final Capacity VM = Capacity.of(100, 256);

    private static final long TICK_MILLIS = 250;

    final Timeline time = new Timeline();
    final StringWriter log = new StringWriter();
    final FakeHypervisor hosts;
    final Configuration config;
    final LeaseStore store = new MemoryStore();

    /** How long the next piece of work waits for its thread, and then takes to report. */
    LongSupplier delay = () -> 50;

    /** What the next action or survey takes beyond that. */
    ToLongFunction<Supervisor> slowness = supervisor -> 0;

    private Life life;

    World(int hostCount, Capacity each, String options) {
        hosts = new FakeHypervisor(hostCount, each);
        config = Configuration.of(
                "[general]\nmode: libvirt\n[scheduling]\npolicy-preemption: ar-preempts-be\nshutdown-time: 5\n"
                        + options);
    }

    /** Kills any server that runs, and starts one. */
    World start() {
        kill();
        life = new Life();
        time.runFor(1);
        return this;
    }

    void kill() {
        life = null;
    }

    boolean isUp() {
        return life != null && life.scheduler != null;
    }

    Supervisor supervisor() {
        return life.supervisor;
    }

    <T> CompletableFuture<T> ask(Function<Transaction, T> action) {
        return life.ask(Order.Kind.NEW_WORK, action);
    }

    CompletableFuture<Integer> submit(LongFunction<Timing> timing, int vms) {
        return ask(change -> {
            Timing when = timing.apply(change.scheduler().now());
            boolean preemptible = when.type() == LeaseType.BEST_EFFORT || when.type() == LeaseType.DEADLINE;
            return change.submit(LeaseRequest.of(0, when, Nodes.of(vms, VM), preemptible))
                    .id();
        });
    }

    void bestEffort(int vms, long seconds) {
        submit(now -> Timing.bestEffort(now, seconds), vms);
        time.runFor(1);
    }

    void reserve(int vms, long startsIn, long seconds) {
        submit(now -> Timing.reservation(now, now + startsIn, seconds), vms);
        time.runFor(1);
    }

    Lease lease(int id) {
        return Uncheck.get(() -> store.find(id)).orElseThrow();
    }

    /** One run of the server, until it is killed. */
    private final class Life implements Orders {
        private final Queue<Runnable> inbox = new ArrayDeque<>();
        private final List<Order<?>> orders = new ArrayList<>();
        private final Reporting reporting;
        private final ServerDesk desk;
        private final Supervisor supervisor;
        private DurableScheduler scheduler;

        Life() {
            Log lines = new Log(
                    new PrintWriter(log), LogLevel.INFO, second -> WallClockTimes.local(second, ZoneOffset.UTC));
            reporting = new Reporting(lines, new Site(Nodes.of(1, VM)), time.seconds(), 0);
            desk = new ServerDesk(this, store, reporting, time::instant, problem -> {});
            supervisor = new Supervisor(
                    new Workshop(
                            hosts, desk, Patience.of(config), time::instant, time::millis, this::offload, this::post),
                    ImageSettings.UNMANAGED,
                    () -> "secret");
            desk.passLooksTo(source -> post(() -> supervisor.lookAgain(source)));
            later(0, this::tick);
        }

        private void later(long millis, Runnable work) {
            time.after(millis, () -> {
                if (life == this) {
                    work.run();
                }
            });
        }

        private void offload(Runnable work) {
            later(slowness.applyAsLong(supervisor) + delay.getAsLong(), work);
        }

        private void post(Runnable work) {
            inbox.add(work);
            later(delay.getAsLong() / 10, this::supervise);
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
            inbox.add(() -> {});
            supervise();
            if (scheduler == null
                    && supervisor.site() != null
                    && supervisor.site().hosts().totalCpu() > 0) {
                desk.handOverToEngine();
                scheduler = new DurableScheduler(
                        new RealEnactor(supervisor, this::post, site -> PlacementOptions.site(config, site)),
                        site -> SchedulingOptions.settings(config, site),
                        store,
                        reporting,
                        new Chronicle(
                                store,
                                new EventLog(store, ZoneOffset.UTC, false),
                                new Usage(store, ZoneOffset.UTC),
                                20),
                        time.seconds());
                post(supervisor::beginSteering);
            }
            serve();
            later(TICK_MILLIS, this::tick);
        }

        private void serve() {
            if (scheduler != null) {
                List<Order<?>> batch = List.copyOf(orders);
                orders.clear();
                scheduler.advanceTo(time.seconds());
                scheduler.run(batch);
            }
        }

        @Override
        public <T> CompletableFuture<T> ask(Order.Kind kind, Function<Transaction, T> action) {
            Order<T> order = new Order<>(kind, action, new CompletableFuture<>());
            orders.add(order);
            later(delay.getAsLong() / 10, this::serve);
            return order.answer();
        }
    }
}
