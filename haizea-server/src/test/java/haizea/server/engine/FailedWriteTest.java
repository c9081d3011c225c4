package haizea.server.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.config.options.Configuration;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.simulation.SimulatedHosts;
import haizea.formats.log.Log;
import haizea.formats.log.LogLevel;
import haizea.formats.text.WallClockTimes;
import haizea.server.events.EventLog;
import haizea.server.hosts.SimulatedEnactor;
import haizea.server.store.Batch;
import haizea.server.store.LeaseQuery;
import haizea.server.store.LeaseStore;
import haizea.server.store.MemoryStore;
import haizea.server.store.Snapshot;
import haizea.server.store.StoreWriter;
import haizea.server.usage.Usage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailedWriteTest implements LeaseStore {
    private static final Capacity VM = Capacity.of(100, 1024);

    private final MemoryStore stored = new MemoryStore();
    private final Site site = new Site(Nodes.of(1, VM));
    private final StringWriter log = new StringWriter();
    private boolean failing;
    private DurableScheduler scheduler;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.conf"), "[scheduling]\npolicy-preemption: ar-preempts-be");
        Log lines = new Log(new PrintWriter(log), LogLevel.INFO, time -> WallClockTimes.local(time, ZoneOffset.UTC));
        scheduler = new DurableScheduler(
                new SimulatedEnactor(site, new SimulatedHosts.Faults(0, 1)),
                new SchedulerSetup(Configuration.read(file, warning -> {})),
                new StoreWriter(this),
                new Reporting(lines, site, 0, 0),
                new BatchBuilder(
                        this, new EventLog(this, ZoneOffset.UTC, false), new Usage(this, ZoneOffset.UTC, 3600), 0));
        advanceTo(0);
    }

    private void advanceTo(long seconds) {
        scheduler.advanceTo(new ClockReading(seconds, 0));
    }

    private CompletableFuture<Integer> submit(Timing timing) {
        EngineCommand<Integer> command = new EngineCommand<>(
                EngineCommand.Kind.NEW_WORK,
                change -> change.submit(LeaseRequest.of(0, timing, Nodes.of(1, VM), true))
                        .id(),
                new CompletableFuture<>());
        scheduler.run(List.of(command));
        return command.answer();
    }

    @Test
    void aBatchThatWasNotStoredLeavesNoTrace() {
        submit(Timing.bestEffort(0, 1000));
        Lease running = stored.find(1).orElseThrow();

        failing = true;
        assertThatThrownBy(submit(Timing.reservation(0, 50, 10))::join)
                .hasMessageContaining("cannot write to its disk (No space)");
        failing = false;
        advanceTo(55);

        assertThat(stored.snapshot().live().values()).containsExactly(running);
        assertThat(log.toString()).doesNotContain("preempted");
        assertThat(submit(Timing.reservation(55, 2000, 10)).join()).isEqualTo(3);
    }

    @Test
    void aStartThatCannotBeStoredWaitsUntilItCan() {
        submit(Timing.reservation(0, 10, 100));

        failing = true;
        advanceTo(20);

        assertThat(submit(Timing.bestEffort(20, 10))).isCompletedExceptionally();
        assertThat(log.toString()).doesNotContain("Started VMs");

        failing = false;
        advanceTo(21);

        assertThat(stored.find(1).orElseThrow().state()).isEqualTo(LeaseState.ACTIVE);
    }

    @Test
    void theClockMayGoBackWhileAnEndWaitsToBeStored() {
        submit(Timing.bestEffort(0, 10));
        failing = true;
        advanceTo(50);

        advanceTo(45);
        failing = false;
        advanceTo(46);

        assertThat(stored.find(1).orElseThrow().state()).isEqualTo(LeaseState.DONE);
    }

    @Override
    public void append(Batch batch, boolean owed) throws IOException {
        if (failing) {
            throw new IOException("No space");
        }
        stored.append(batch, owed);
    }

    @Override
    public Snapshot snapshot() {
        return stored.snapshot();
    }

    @Override
    public Optional<Lease> find(int id) {
        return stored.find(id);
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public void close() {}

    @Override
    public List<Lease> finished(LeaseQuery query) {
        return stored.finished(query);
    }

    @Override
    public Optional<List<Batch>> batchesAfter(long sequence, Duration wait) throws InterruptedException {
        return stored.batchesAfter(sequence, wait);
    }

    @Override
    public long beginEpoch() {
        return stored.beginEpoch();
    }
}
