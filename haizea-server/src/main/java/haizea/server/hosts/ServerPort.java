package haizea.server.hosts;

import haizea.config.options.Options;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.Scheduler;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.log.LogLevel;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.formats.records.Records;
import haizea.formats.text.ExplainedException;
import haizea.server.engine.CommandQueue;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.MaintenanceWindows;
import haizea.server.engine.Reporting;
import haizea.server.events.RunConfirmations;
import haizea.server.store.LeaseStore;
import haizea.server.store.StoreWriter;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The server's side of the {@link SchedulerPort}. */
public final class ServerPort implements SchedulerPort {
    public static final RecordKey<HostMode> MODE = RecordKey.single("host-mode", HostMode.class);
    public static final RecordKey<SiteId> SITE_ID = RecordKey.single("site-id", SiteId.class);

    /** Which kind of real hosts the store is for, as the option {@code mode} names it. */
    public record HostMode(String name) {}

    /** See {@link SchedulerPort#siteId}. */
    public record SiteId(String id) {}

    private final CommandQueue engine;
    private final StoreWriter writer;
    private final LeaseStore store;
    private final Reporting reporting;
    private final InstantSource clock;
    private final Consumer<@Nullable String> stop;
    private volatile Consumer<String> lookAgain = source -> {};
    private boolean engineWrites;

    public ServerPort(
            CommandQueue engine,
            StoreWriter writer,
            Reporting reporting,
            InstantSource clock,
            Consumer<@Nullable String> stop) {
        this.engine = engine;
        this.writer = writer;
        store = writer.store();
        this.reporting = reporting;
        this.clock = clock;
        this.stop = stop;
    }

    /** Gives the store its site's id, if it has none. */
    public void claimStore(Options.Mode mode) throws IOException {
        if (records().get(SITE_ID).isEmpty()) {
            append(new RecordChanges()
                    .put(MODE, new HostMode(mode.name().toLowerCase(Locale.ROOT)))
                    .put(SITE_ID, new SiteId(HexFormat.of().toHexDigits(new SecureRandom().nextInt()))));
        }
    }

    public void passLooksTo(Consumer<String> supervisor) {
        lookAgain = supervisor;
    }

    /** Until this, records go straight to the store, since the scheduler cannot begin before the hosts are known. */
    public synchronized void handOverToEngine() {
        engineWrites = true;
    }

    @Override
    public String siteId() {
        return records().get(SITE_ID).orElseThrow().id;
    }

    @Override
    public Records records() {
        return store.snapshot().records();
    }

    @Override
    public synchronized CompletableFuture<?> keep(RecordChanges changes) {
        if (engineWrites) {
            return engine.keep(changes);
        }
        try {
            append(changes);
            return CompletableFuture.completedFuture(0);
        } catch (IOException e) {
            stop("the store cannot be written: " + ExplainedException.describe(e));
            return CompletableFuture.failedFuture(e);
        }
    }

    private void append(RecordChanges changes) throws IOException {
        writer.append(List.of(), changes, store.snapshot().time(), true);
    }

    @Override
    public CompletableFuture<?> correct(Consumer<Scheduler> correction) {
        return engine.ask(EngineCommand.Kind.CHANGE, transaction -> {
            correction.accept(transaction.scheduler());
            return 0;
        });
    }

    @Override
    public CompletableFuture<Integer> submit(LongFunction<LeaseRequest> request, IntFunction<RecordChanges> records) {
        return engine.ask(EngineCommand.Kind.NEW_WORK, transaction -> {
            int id = transaction.submit(request.apply(transaction.now())).id();
            transaction.records().addAll(records.apply(id));
            return id;
        });
    }

    @Override
    public Collection<Lease> unfinished() {
        return store.snapshot().live().values();
    }

    @Override
    public Optional<Lease> find(int id) {
        return store.find(id);
    }

    @Override
    public boolean awaitsConfirmation(int lease) {
        return RunConfirmations.isAwaited(store.snapshot(), lease);
    }

    @Override
    public CompletableFuture<?> confirmRun(Lease lease) {
        return engine.ask(EngineCommand.Kind.CHANGE, transaction -> {
            transaction.confirmRun(lease);
            return 0;
        });
    }

    @Override
    public Map<String, Long> closings() {
        return MaintenanceWindows.closings(store.snapshot(), clock.instant().getEpochSecond());
    }

    @Override
    public void defect(RuntimeException e) {
        reporting.defect(clock.instant().getEpochSecond(), e);
    }

    @Override
    public void lookAgain(String source) {
        lookAgain.accept(source);
    }

    @Override
    public void log(LogLevel level, String message) {
        reporting.enacted(level, clock.instant().getEpochSecond(), message);
    }

    @Override
    public void stop(@Nullable String problem) {
        stop.accept(problem);
    }
}
