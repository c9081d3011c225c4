package haizea.formats.text;

import java.io.IOException;
import java.nio.file.Path;

/** A mistake in what a user gave us: a request, a flag, a trace. The user can mend it. */
public final class InputException extends ExplainedException {
    private static final long serialVersionUID = 1;

    public InputException(String message) {
        super(message);
    }

    public InputException(Place place, String problem) {
        this(place + ": " + problem);
    }

    /** For example: {@code a.lwf: cannot read the trace: no such file}. */
    public static InputException cannot(String action, Path file, IOException cause) {
        return new InputException(failedTo(action, file, cause));
    }
}
