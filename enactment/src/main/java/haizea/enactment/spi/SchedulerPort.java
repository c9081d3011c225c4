package haizea.enactment.spi;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.Scheduler;
import haizea.formats.log.LogLevel;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.Records;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The server, as those who look after real hosts see it. Thread-safe. */
public interface SchedulerPort {
    /** Tells this server's VMs from those of another on the same hosts. */
    String siteId();

    /** As they are stored now. */
    Records records();

    /** Completes once the changes are stored. The caller must not add to them afterwards. */
    CompletableFuture<?> keep(RecordChanges changes);

    /** Runs on the scheduler's thread. It completes once the changes are stored and have been passed on. */
    CompletableFuture<?> correct(Consumer<Scheduler> correction);

    /** Makes a lease of the request for the scheduler's time, and stores the records for its id in the same batch. */
    CompletableFuture<Integer> submit(LongFunction<LeaseRequest> request, IntFunction<RecordChanges> records);

    Collection<Lease> unfinished();

    Optional<Lease> find(int id);

    /** Whether the plan has started or moved the lease, and its users have not been told yet. */
    boolean awaitsConfirmation(int lease);

    /** The lease's VMs run where this plan has them. */
    CompletableFuture<?> confirmRun(Lease lease);

    /** By host: when its next maintenance begins, or the one that it is in began. */
    Map<String, Long> closings();

    /** Logs a bug of ours. */
    void defect(RuntimeException e);

    /** Asks for a survey of a source soon, since something has happened there. */
    void lookAgain(String source);

    void log(LogLevel level, String message);

    /** Stops the server: with success if there is no problem to give. */
    void stop(@Nullable String problem);
}
