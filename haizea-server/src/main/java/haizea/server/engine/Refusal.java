package haizea.server.engine;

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

    public Kind kind() {
        return kind;
    }
}
