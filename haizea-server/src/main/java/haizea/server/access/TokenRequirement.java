package haizea.server.access;

import haizea.formats.io.WholeFile;
import haizea.formats.text.EnvironmentException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Remembers that a server has had tokens, so that the loss of their file lets nobody in. The record is a file in the
 * store's folder, not a record in its journal, because haizea-token must be able to write it whether or not a server
 * runs. Without a store it is the token file's lock, which is never removed.
 */
public final class TokenRequirement {
    private static final String NAME = "tokens-required";

    private final TokenFile tokens;
    private final Path record;
    private final Revocations revocations;

    /** {@code store} is the folder of a store that exists, or null. */
    public TokenRequirement(TokenFile tokens, @Nullable Path store) {
        this.tokens = tokens;
        record = store == null ? tokens.lockPath() : store.resolve(NAME);
        revocations = Revocations.of(tokens, store);
    }

    public TokenFile tokens() {
        return tokens;
    }

    public Revocations revocations() {
        return revocations;
    }
    /** A file that may exist, but cannot be looked at, counts too. */
    public boolean applies() {
        return !(Files.notExists(tokens.path()) && Files.notExists(tokens.lockPath()) && Files.notExists(record));
    }

    public void remember() {
        try {
            if (!Files.exists(record)) {
                WholeFile.writePrivate(record, "");
            }
        } catch (IOException e) {
            throw EnvironmentException.cannot("record that requests need tokens", record, e);
        }
    }
}
