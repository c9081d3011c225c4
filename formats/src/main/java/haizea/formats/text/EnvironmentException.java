package haizea.formats.text;

import java.io.IOException;
import java.nio.file.Path;

/** Something around the program failed or is missing: a disk, a host, a library, another program. */
public final class EnvironmentException extends ExplainedException {
    private static final long serialVersionUID = 1;

    public EnvironmentException(String message) {
        super(message);
    }

    /** For example: {@code run.log: cannot write the log: No space left on device}. */
    public static EnvironmentException cannot(String action, Path file, IOException cause) {
        return new EnvironmentException(failedTo(action, file, cause));
    }
}
