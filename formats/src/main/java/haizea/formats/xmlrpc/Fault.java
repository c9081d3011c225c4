package haizea.formats.xmlrpc;

/** The answer to a call that could not be carried out. */
public final class Fault extends RuntimeException {
    /** These three codes are the ones that XML-RPC libraries agree on. */
    public static final int MALFORMED = -32_700;

    public static final int UNKNOWN_METHOD = -32_601;
    public static final int BAD_PARAMETERS = -32_602;

    private static final long serialVersionUID = 1;

    private final int code;

    public Fault(int code, String message) {
        super(message);
        this.code = code;
    }

    public int code() {
        return code;
    }
}
