package haizea.server.engine;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Where the engine is asked. Thread-safe. */
public interface Orders {
    <T> CompletableFuture<T> ask(Order.Kind kind, Function<Transaction, T> action);
}
