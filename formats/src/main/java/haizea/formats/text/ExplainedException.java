package haizea.formats.text;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * A failure that is no defect of ours, so its one-line message is shown without a stack trace. The subclass says whose
 * fault it is, and so who can mend it.
 */
public abstract class ExplainedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    protected ExplainedException(String message) {
        super(Words.oneLine(message));
    }

    protected static String failedTo(String action, Path file, IOException cause) {
        return file + ": cannot " + action + ": " + describe(cause);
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
