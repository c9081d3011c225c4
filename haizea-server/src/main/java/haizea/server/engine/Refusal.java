package haizea.server.engine;

import haizea.formats.text.InputException;
import java.util.function.Supplier;

/** A request that was not carried out, and changed nothing. The message is for the caller. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why, with the code that clients see. */
    public enum Kind {
        BAD_REQUEST(400),
        FORBIDDEN(403),
        NOT_FOUND(404),
        CONFLICT(409),
        INTERNAL(500),
        UNAVAILABLE(503);

        private final int code;

        Kind(int code) {
            this.code = code;
        }

        public int code() {
            return code;
        }
    }

    private final Kind kind;

    public Refusal(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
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
}
