package haizea.server.engine;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Where the engine is asked. Thread-safe. */
public interface CommandQueue {
    <T> CompletableFuture<T> ask(EngineCommand.Kind kind, Function<Transaction, T> action);
}
