package haizea.server.engine;

import haizea.core.reason.ReasonCode;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.InputException;
import haizea.server.store.StoreException;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** A request that was not carried out, and changed nothing. The message is for the caller. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why. Programs match the names, as codes, so they never change. */
    public enum Kind {
        BAD_REQUEST(400),
        UNAUTHORIZED(401),
        FORGED_REQUEST(403),
        NOT_OWNER(403),
        ADMIN_ONLY(403),
        NOT_FOUND(404),
        NOT_SUPPORTED(404),
        METHOD_NOT_ALLOWED(405),
        WRONG_STATE(409),
        NOT_SCHEDULABLE(409),
        SERIES_CONFLICT(409),
        IDEMPOTENCY_KEY_REUSED(409),
        IMAGE_IN_USE(409),
        TOO_MANY_WINDOWS(409),
        TOO_LARGE(413),
        INTERNAL(500),
        SERVER_FULL(503),
        STORE_FAILED(503),
        STOPPING(503),
        HOSTS_LOW_ON_DISK(503),
        BUSY(503),
        UNAVAILABLE(503);

        private final int status;

        Kind(int status) {
            this.status = status;
        }

        /** The HTTP status, which is XML-RPC's fault code too. */
        public int status() {
            return status;
        }

        public String code() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Kind kind;
    private final ReasonCode reason;

    public Refusal(Kind kind, String message) {
        this(kind, ReasonCode.NONE, message);
    }

    /** For what the scheduler has refused. */
    public Refusal(Kind kind, ReasonCode reason, String message) {
        super(message, null, false, false);
        this.kind = kind;
        this.reason = reason;
    }

    /** What a caller is told of a failure. Empty for a defect, whose details belong in the log. */
    public static Optional<Refusal> of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (failure instanceof ExplainedException) {
            Kind kind = failure instanceof InputException
                    ? Kind.BAD_REQUEST
                    : failure instanceof StoreException ? Kind.STORE_FAILED : Kind.UNAVAILABLE;
            return Optional.of(new Refusal(kind, String.valueOf(failure.getMessage())));
        }
        return failure instanceof Refusal refusal ? Optional.of(refusal) : Optional.empty();
    }

    /** For reading a caller's input on the engine's thread, where only a refusal costs the others nothing. */
    public static <T> T ofBadInput(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (InputException e) {
            throw new Refusal(Kind.BAD_REQUEST, String.valueOf(e.getMessage()));
        }
    }

    public Kind kind() {
        return kind;
    }

    public ReasonCode reason() {
        return reason;
    }
}
