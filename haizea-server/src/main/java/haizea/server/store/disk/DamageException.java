package haizea.server.store.disk;

import java.io.IOException;
import java.nio.file.Path;

/** A store's file is not as it was written. */
final class DamageException extends IOException {
    private static final long serialVersionUID = 1;

    DamageException(Path file, String problem) {
        super(file.getFileName() + " " + problem + ". Nothing was changed; restore the folder from a backup");
    }
}
