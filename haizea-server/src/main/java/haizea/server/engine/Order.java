package haizea.server.engine;

import java.util.concurrent.CompletableFuture;

/**
 * A change for the engine's thread to make.
 *
 * @param isNewWork whether it makes a lease, rather than ending one
 * @param answer gets the lease's id once the change is stored, or a {@link Refusal}
 */
public record Order(boolean isNewWork, Action action, CompletableFuture<Integer> answer) {
    public interface Action {
        /** Returns the id of the lease concerned, or throws a {@link Refusal} before it has changed anything. */
        int apply(Transaction transaction);
    }
}
