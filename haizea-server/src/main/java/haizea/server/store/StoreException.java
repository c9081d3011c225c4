package haizea.server.store;

import haizea.formats.text.ExplainedException;
import java.io.IOException;
import java.nio.file.Path;

/** The store has failed: it cannot be opened or read, or it is unknown whether a write took effect. */
public class StoreException extends ExplainedException {
    private static final long serialVersionUID = 1;

    public StoreException(String message) {
        super(message);
    }

    /** For example: {@code leases.dat.d: cannot open the store: permission denied}. */
    public static StoreException cannot(String action, Path folder, IOException cause) {
        return new StoreException(failedTo(action, folder, cause));
    }

    /** For example: {@code the store cannot be read: no such file}. */
    public StoreException(String problem, IOException cause) {
        this(problem + ": " + describe(cause));
        initCause(cause);
    }
}
