package haizea.server.hosts;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Options;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.Scheduler;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.log.LogLevel;
import haizea.formats.text.ExplainedException;
import haizea.server.engine.CommandQueue;
import haizea.server.engine.EngineCommand;
import haizea.server.engine.MaintenanceNotes;
import haizea.server.engine.Reporting;
import haizea.server.events.RunConfirmations;
import haizea.server.store.LeaseStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The server's side of the {@link SchedulerPort}. */
public final class ServerPort implements SchedulerPort {
    /** The note that says which kind of real hosts the store is for. */
    public static final String MODE = "mode";

    private static final String SITE_ID = "site";

    private final CommandQueue engine;
    private final LeaseStore store;
    private final Reporting reporting;
    private final InstantSource clock;
    private final Consumer<@Nullable String> stop;
    private volatile Consumer<String> lookAgain = source -> {};
    private boolean engineWrites;

    public ServerPort(
            CommandQueue engine,
            LeaseStore store,
            Reporting reporting,
            InstantSource clock,
            Consumer<@Nullable String> stop) {
        this.engine = engine;
        this.store = store;
        this.reporting = reporting;
        this.clock = clock;
        this.stop = stop;
    }

    /** Gives the store its site's id, if it has none. */
    public void claimStore(Options.Mode mode) throws IOException {
        if (!store.snapshot().notes().containsKey(SITE_ID)) {
            append(Map.of(
                    MODE,
                    mode.name().toLowerCase(Locale.ROOT),
                    SITE_ID,
                    HexFormat.of().toHexDigits(new SecureRandom().nextInt())));
        }
    }

    public void passLooksTo(Consumer<String> supervisor) {
        lookAgain = supervisor;
    }

    /** Until this, notes go straight to the store, since the scheduler cannot begin before the hosts are known. */
    public synchronized void handOverToEngine() {
        engineWrites = true;
    }

    @Override
    public String siteId() {
        return requireNonNull(store.snapshot().notes().get(SITE_ID));
    }

    @Override
    public SortedMap<String, String> notes(String prefix) {
        return store.snapshot().notes(prefix);
    }

    @Override
    public synchronized CompletableFuture<?> keep(Map<String, String> notes) {
        if (engineWrites) {
            return engine.ask(EngineCommand.Kind.CHANGE, transaction -> {
                notes.forEach(transaction::keep);
                return 0;
            });
        }
        try {
            append(notes);
            return CompletableFuture.completedFuture(0);
        } catch (IOException e) {
            stop("the store cannot be written: " + ExplainedException.describe(e));
            return CompletableFuture.failedFuture(e);
        }
    }

    private void append(Map<String, String> notes) throws IOException {
        store.append(List.of(), notes, store.snapshot().time(), true);
    }

    @Override
    public CompletableFuture<?> correct(Consumer<Scheduler> correction) {
        return engine.ask(EngineCommand.Kind.CHANGE, transaction -> {
            correction.accept(transaction.scheduler());
            return 0;
        });
    }

    @Override
    public CompletableFuture<Integer> submit(
            LongFunction<LeaseRequest> request, IntFunction<Map<String, String>> notes) {
        return engine.ask(EngineCommand.Kind.NEW_WORK, transaction -> {
            int id = transaction.submit(request.apply(transaction.now())).id();
            notes.apply(id).forEach(transaction::keep);
            return id;
        });
    }

    @Override
    public Collection<Lease> unfinished() {
        return store.snapshot().live().values();
    }

    @Override
    public Optional<Lease> find(int id) {
        try {
            return store.find(id);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        return MaintenanceNotes.closings(store.snapshot(), clock.instant().getEpochSecond());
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
