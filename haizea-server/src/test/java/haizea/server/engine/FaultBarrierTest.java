package haizea.server.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.config.options.Configuration;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import haizea.core.simulation.SimulatedHosts;
import haizea.formats.log.Log;
import haizea.formats.log.LogLevel;
import haizea.formats.text.WallClockTimes;
import haizea.server.events.EventLog;
import haizea.server.hosts.SimulatedEnactor;
import haizea.server.store.MemoryStore;
import haizea.server.store.StoreWriter;
import haizea.server.usage.Usage;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults in our own code, which say nothing of their lease. One is planted where the hosts hear of each change. */
class FaultBarrierTest {
    private static final Capacity VM = Capacity.of(100, 1024);

    private final MemoryStore store = new MemoryStore();
    private final StringWriter log = new StringWriter();
    private Predicate<Lease> isFaulty = lease -> false;
    private FaultBarrier barrier;
    private long now;

    @BeforeEach
    void start() {
        Site site = new Site(Nodes.of(20, VM));
        Reporting reporting = new Reporting(
                new Log(new PrintWriter(log), LogLevel.INFO, time -> WallClockTimes.local(time, ZoneOffset.UTC)),
                site,
                0,
                0);
        SchedulerSetup setup = new SchedulerSetup(Configuration.defaults());
        BatchBuilder batches = new BatchBuilder(
                store, new EventLog(store, ZoneOffset.UTC, false), new Usage(store, ZoneOffset.UTC, 3600), 0);
        Enactor hosts = withFault(new SimulatedEnactor(site, new SimulatedHosts.Faults(0, 1)));
        barrier = new FaultBarrier(
                new DurableScheduler(hosts, setup, new StoreWriter(store), reporting, batches), setup, reporting);
        advanceTo(now);
    }

    private Enactor withFault(Enactor hosts) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            Object result = method.invoke(hosts, arguments);
            return result instanceof LeaseListener follower ? withFault(follower) : result;
        };
        return (Enactor) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Enactor.class}, handler);
    }

    private LeaseListener withFault(LeaseListener follower) {
        return (before, after, time) -> {
            if (isFaulty.test(after)) {
                throw new IllegalStateException("planted");
            }
            follower.leaseChanged(before, after, time);
        };
    }

    private void advanceTo(long seconds) {
        now = seconds;
        barrier.advanceTo(new ClockReading(now, 1000 * now));
    }

    private static EngineCommand<Integer> submission(int vms, Timing timing) {
        return new EngineCommand<>(
                EngineCommand.Kind.NEW_WORK,
                change -> change.submit(LeaseRequest.of(0, timing, Nodes.of(vms, VM), false))
                        .id(),
                new CompletableFuture<>());
    }

    private void run(List<EngineCommand<?>> batch) {
        barrier.run(batch, new ClockReading(now, 1000 * now));
    }

    private void reserve(int leases) {
        run(Stream.<EngineCommand<?>>generate(() -> submission(1, Timing.reservation(0, 10, 100)))
                .limit(leases)
                .toList());
    }

    private Lease lease(int id) {
        return store.find(id).orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void justTheFaultyLeasesAreSetAsideInATickOrAtAStart(boolean restart) {
        reserve(20);
        advanceTo(restart ? 20 : 0);
        isFaulty = lease -> lease.id() % 7 == 0 && lease.stage() == Stage.RUNNING;

        if (restart) {
            start();
        } else {
            advanceTo(20);
        }

        assertThat(store.snapshot().live().values())
                .hasSize(18)
                .allMatch(
                        lease -> lease.stage() == Stage.RUNNING && lease.slot().start() == 10);
        assertThat(List.of(lease(7), lease(14)))
                .extracting(Lease::outcome)
                .containsOnly(Outcome.failed(ReasonCode.INTERNAL_ERROR.because(
                        "it was set aside after an internal error, which is in the server's log")));
        assertThat(log.toString()).containsOnlyOnce("planted").contains("Lease #7 has failed");
    }

    @Test
    void aFaultThatDoesNotComeAgainCostsNothing() {
        reserve(1);
        AtomicBoolean isFirst = new AtomicBoolean(true);
        isFaulty = lease -> isFirst.getAndSet(false);

        advanceTo(20);

        assertThat(lease(1).stage()).isEqualTo(Stage.RUNNING);
        assertThat(lease(1).slot().start()).isEqualTo(10);
    }

    @Test
    void aFaultyOrderCostsTheRestOfItsBatchNothing() {
        isFaulty = lease -> lease.request().nodes().count() == 2;
        List<EngineCommand<?>> batch = Stream.of(1, 2, 3)
                .<EngineCommand<?>>map(vms -> submission(vms, Timing.immediate(0, 100)))
                .toList();

        run(batch);

        assertThat(batch)
                .extracting(command -> command.answer().isCompletedExceptionally())
                .containsExactly(false, true, false);
        assertThat(store.snapshot().live().values())
                .extracting(lease -> lease.request().nodes().count())
                .containsExactlyInAnyOrder(1, 3);
    }

    @Test
    void aCancellationGoesThroughThoughItMakesRoomForAFaultyLease() {
        run(List.of(submission(20, Timing.bestEffort(0, 100)), submission(20, Timing.bestEffort(0, 100))));
        isFaulty = lease -> lease.id() == 2 && lease.stage() == Stage.RUNNING;
        EngineCommand<Boolean> cancellation = new EngineCommand<>(
                EngineCommand.Kind.CHANGE, change -> change.scheduler().cancel(1), new CompletableFuture<>());

        run(List.of(cancellation));

        assertThat(cancellation.answer()).isCompletedWithValue(true);
        assertThat(List.of(lease(1).state(), lease(2).state())).containsExactly(LeaseState.CANCELLED, LeaseState.FAIL);
    }

    @Test
    void aFaultThatHitsEveryLeaseFailsNoneOfThem() {
        reserve(20);
        isFaulty = lease -> lease.stage() == Stage.RUNNING;

        assertThatThrownBy(() -> advanceTo(20)).hasMessage("planted");

        assertThat(store.snapshot().live()).hasSize(20);
    }
}
