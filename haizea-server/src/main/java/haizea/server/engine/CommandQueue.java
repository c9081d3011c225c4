package haizea.server.engine;

import haizea.formats.records.RecordChanges;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Where the engine is asked. Thread-safe. */
public interface CommandQueue {
    <T> CompletableFuture<T> ask(EngineCommand.Kind kind, Function<Transaction, T> action);

    /** Completes once the records are stored. */
    default CompletableFuture<?> keep(RecordChanges changes) {
        return ask(
                EngineCommand.Kind.CHANGE,
                transaction -> transaction.records().addAll(changes).size());
    }
}
