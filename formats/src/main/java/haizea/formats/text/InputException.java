package haizea.formats.text;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A mistake in what a user gave us. Its message is one line, and is all that the user needs to see. */
public class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InputException(String message) {
        super(Words.oneLine(message));
    }

    public InputException(Place place, String problem) {
        this(place + ": " + problem);
    }

    /** For example: {@code a.lwf: cannot read the trace: no such file}. */
    public static InputException cannot(String action, Path file, IOException cause) {
        return new InputException(file + ": cannot " + action + ": " + describe(cause));
    }

    public static String describe(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is in the way";
        }
        if (cause instanceof EOFException) {
            return "it is cut short";
        }
        String reason = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
        return reason == null ? cause.toString() : reason;
    }
}
