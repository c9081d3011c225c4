package haizea.server.access;

import haizea.formats.io.WholeFile;
import haizea.formats.records.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The tokens' part in a backup and a restore. Neither loses a revocation, nor that there have been tokens. */
public final class TokenBackup {
    private static final String NAME = "tokens";

    /** What a restore did with the token file. */
    public enum Result {
        /** Neither the backup nor the store that it replaced had tokens to offer. */
        NO_TOKENS,
        KEPT,
        FROM_BACKUP,
        /** The file was lost, and the store that was replaced had later tokens than the backup. */
        FROM_REPLACED_STORE
    }

    /** A store or a backup. One that cannot be read has no records. */
    public record Folder(Path path, Records records) {}

    private final TokenFile tokens;

    public TokenBackup(TokenFile tokens) {
        this.tokens = tokens;
    }

    public static boolean hasTokens(Path backup) {
        return Files.exists(backup.resolve(NAME));
    }

    public void take(Path store, Path backup) throws IOException {
        if (tokens.exists()) {
            try (WholeFile copy = new WholeFile(backup.resolve(NAME), WholeFile.ownerOnly())) {
                Files.copy(tokens.path(), copy.stream());
                copy.commit();
            }
        }
        passOn(store, backup);
    }

    /** Tells a store that is being restored what another folder knows. */
    public void passOn(Folder from, Path to) throws IOException {
        passOn(from.path, to);
        Revocations.in(to).add(StoredTokens.in(from.records).revoked());
    }

    private void passOn(Path from, Path to) throws IOException {
        if (new TokenRequirement(tokens, from).applies()) {
            new TokenRequirement(tokens, to).remember();
        }
        Revocations.in(to).add(Revocations.of(tokens, from).read());
    }

    /** After {@link #passOn} from both folders to the restored store. A token file that exists is kept unless asked. */
    public Result restore(Folder backup, Folder replaced, Path restored, boolean replace) throws IOException {
        boolean replaces = replace && hasTokens(backup.path);
        if (tokens.exists() && !replaces) {
            return hasTokens(backup.path) ? Result.KEPT : Result.NO_TOKENS;
        }
        List<TokenFile.Entry> entries = new TokenFile(backup.path.resolve(NAME)).read();
        StoredTokens latest = StoredTokens.in(replaced.records);
        boolean usesLatest = !replaces && !latest.isEmpty() && new TokenRequirement(tokens, restored).applies();
        if (usesLatest) {
            // One that the latest store lacks was taken away, unless it was too new for any server to have seen it.
            StoredTokens seen = StoredTokens.in(backup.records);
            entries.removeIf(entry -> seen.isEmpty() || seen.knows(entry.hash()) || latest.knows(entry.hash()));
            entries.addAll(0, latest.valid());
        } else if (!hasTokens(backup.path)) {
            return Result.NO_TOKENS;
        }
        Set<String> revoked = Revocations.in(restored).read();
        entries.removeIf(entry -> revoked.contains(entry.hash()));
        tokens.write(entries);
        return usesLatest ? Result.FROM_REPLACED_STORE : Result.FROM_BACKUP;
    }
}
