package haizea.server.simulation;

import haizea.config.options.Configuration;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.enactment.Supervisor;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.log.LogLevel;
import haizea.server.engine.Enactor;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.Transaction;
import haizea.server.simulation.fakes.FakeHypervisor;
import haizea.server.simulation.fakes.Timeline;
import haizea.server.store.LeaseStore;
import haizea.server.store.MemoryStore;
import java.io.StringWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IOFunction;

/** The real scheduler, store and supervisor on a fake clock and fake hosts, all on the test's thread. */
public final class World {
    public static final Capacity VM = Capacity.of(100, 256);

    public final Timeline time = new Timeline();
    public final StringWriter log = new StringWriter();
    public final FakeHypervisor hosts;
    public Configuration config;
    LogLevel logLevel = LogLevel.INFO;

    /** For {@code mode: simulated}, which leaves the fake hypervisor unused. */
    public Site simulatedSite;

    /** The store of the latest start. */
    public LeaseStore store = new MemoryStore();

    /** Is given what runs checkpoints. */
    IOFunction<Executor, LeaseStore> opening = checkpointer -> store;

    /** These two stand between the real parts and the hosts, to plant a fault. */
    UnaryOperator<Enactor> enactors = UnaryOperator.identity();

    UnaryOperator<Hypervisor> hypervisors = UnaryOperator.identity();

    Runnable onDeath = () -> {};
    Supplier<String> passwords = () -> "secret";

    Runnable beforeCheckpoint = () -> {};
    /** Otherwise there is no fault barrier, so that any exception ends the test. */
    boolean pluginsMayFail;

    long tickMillis = 250;

    /** How long the next piece of work waits for its thread, and then takes to report. */
    LongSupplier delay = () -> 50;

    /** What the next action or survey takes beyond that. */
    ToLongFunction<Supervisor> slowness = supervisor -> 0;

    public ServerRun server;

    World(int hostCount, Capacity each, String options) {
        hosts = new FakeHypervisor(hostCount, each);
        config = Configuration.of(
                "[general]\nmode: libvirt\n[scheduling]\npolicy-preemption: ar-preempts-be\nshutdown-time: 5\n"
                        + options);
    }

    /** Kills any server that runs, and starts one. */
    World start() {
        kill();
        begin();
        time.runFor(1);
        return this;
    }

    void begin() {
        server = new ServerRun(this);
        server.begin();
    }

    void kill() {
        ServerRun last = server;
        server = null;
        if (last != null) {
            last.die();
            onDeath.run();
        }
    }

    public boolean isUp() {
        return server != null && server.leases != null;
    }

    public Supervisor supervisor() {
        return server.supervisor;
    }

    <T> CompletableFuture<T> ask(Function<Transaction, T> action) {
        return server.ask(EngineCommand.Kind.NEW_WORK, action);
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

    public Lease lease(int id) {
        return store.find(id).orElseThrow();
    }
}
