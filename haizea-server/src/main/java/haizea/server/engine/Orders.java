package haizea.server.engine;

import java.util.concurrent.CompletableFuture;

/** Where changes are asked for. Thread-safe. */
public interface Orders {
    /** The answer comes once the change is stored; see {@link Order}. */
    CompletableFuture<Integer> ask(boolean isNewWork, Order.Action action);
}
