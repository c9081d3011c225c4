package haizea.server.engine;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Something for the engine's thread to do.
 *
 * @param answer gets the action's result once any change is stored, or a {@link Refusal}
 */
public record EngineCommand<T>(Kind kind, Function<Transaction, T> action, CompletableFuture<T> answer) {
    /** An action that throws a {@link Refusal} must not have changed anything. */
    public enum Kind {
        /** Changes nothing, and so is answered without waiting for the disk. */
        QUESTION,
        /** May use the disk space that is set aside. */
        CHANGE,
        NEW_WORK
    }

    /** Returns what gives the answer. */
    Runnable apply(Transaction transaction) {
        try {
            T result = action.apply(transaction);
            return () -> answer.complete(result);
        } catch (Refusal refusal) {
            return () -> answer.completeExceptionally(refusal);
        }
    }
}
