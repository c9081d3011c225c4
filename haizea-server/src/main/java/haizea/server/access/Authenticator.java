package haizea.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.records.RecordChanges;
import haizea.formats.records.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds who a request comes from. It follows the token file, and brings each change of it into the store. A new or
 * revoked token counts at once, even while the store cannot be written.
 */
public final class Authenticator {
    private final TokenRequirement requirement;
    private final TokenFile file;
    private final Supplier<Records> store;
    private final Function<RecordChanges, CompletableFuture<?>> keep;
    private boolean required;
    private List<Object> version = List.of();
    private StoredTokens tokens;
    private boolean isStored = true;
    private boolean isStoring;

    /** {@code keep} stores records, and must not block. */
    public Authenticator(
            TokenRequirement requirement, Supplier<Records> store, Function<RecordChanges, CompletableFuture<?>> keep)
            throws IOException {
        this.requirement = requirement;
        this.store = store;
        this.keep = keep;
        file = requirement.tokens();
        tokens = StoredTokens.in(store.get());
        refresh();
    }

    /** Once they were, they stay so: deleting the file locks everyone out, and lets nobody in. */
    public synchronized boolean requiresTokens() {
        if (!required && requirement.applies()) {
            required = true;
            requirement.remember();
        }
        return required;
    }

    /** Takes the Authorization header: Bearer, or Basic with the token as the password. */
    public synchronized Optional<Caller> identify(@Nullable String authorization) throws IOException {
        return refresh() && authorization != null
                ? tokens.callerOf(TokenFile.hash(secret(authorization)))
                : Optional.empty();
    }

    private static String secret(String authorization) {
        String[] words = authorization.strip().split("\\s+", 2);
        if (words.length < 2 || !words[0].equalsIgnoreCase("Basic")) {
            return words.length == 2 && words[0].equalsIgnoreCase("Bearer") ? words[1] : "";
        }
        try {
            String pair = new String(Base64.getMimeDecoder().decode(words[1]), UTF_8);
            return pair.substring(pair.indexOf(':') + 1);
        } catch (IllegalArgumentException e) {
            return "";
        }
    }

    /** Tells whether the file is there. Without it the store keeps its tokens, for a restore, but none counts. */
    private synchronized boolean refresh() throws IOException {
        if (!file.exists()) {
            return false;
        }
        BasicFileAttributes attributes = Files.readAttributes(file.path(), BasicFileAttributes.class);
        List<Object> current =
                List.of(attributes.lastModifiedTime(), attributes.size(), String.valueOf(attributes.fileKey()));
        if (!current.equals(version)) {
            tokens = tokens.following(file.read(), requirement.revocations().read());
            version = current;
            isStored = false;
        }
        storeTokens();
        return true;
    }

    /**
     * One write is under way at a time, so that each begins from what is stored. The next request repeats one that
     * failed.
     */
    private void storeTokens() {
        if (isStored || isStoring) {
            return;
        }
        RecordChanges changes = tokens.changesFrom(StoredTokens.in(store.get()));
        isStored = changes.isEmpty();
        if (!isStored) {
            isStoring = true;
            var unused = keep.apply(changes).whenComplete((result, failure) -> stored(failure == null));
        }
    }

    private synchronized void stored(boolean succeeded) {
        isStoring = false;
        if (succeeded) {
            storeTokens();
        }
    }
}
