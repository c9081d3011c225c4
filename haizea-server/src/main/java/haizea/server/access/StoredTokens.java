package haizea.server.access;

import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordType;
import haizea.formats.records.Records;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tokens as the store has them: those that the token file last held, and all that were ever revoked. */
public final class StoredTokens {
    /** By hash. */
    public static final RecordType<String, Token> TOKENS = RecordType.byName("token", Token.class);

    private static final Token REVOKED = new Token("", false, "", true);

    /** Of a revoked one, only the hash is kept. */
    public record Token(String user, boolean isAdmin, String created, boolean isRevoked) {}

    private final SortedMap<String, Token> tokens;

    private StoredTokens(SortedMap<String, Token> tokens) {
        this.tokens = tokens;
    }

    static StoredTokens in(Records store) {
        return new StoredTokens(store.all(TOKENS));
    }

    /** With the file's tokens in place of the valid ones. */
    StoredTokens following(List<TokenFile.Entry> file, Set<String> revoked) {
        SortedMap<String, Token> next = new TreeMap<>();
        file.forEach(entry -> next.putIfAbsent(
                entry.hash(), new Token(entry.caller().user(), entry.caller().isAdmin(), entry.created(), false)));
        Stream.concat(revoked().stream(), revoked.stream()).forEach(hash -> next.put(hash, REVOKED));
        return new StoredTokens(next);
    }

    /** What makes the earlier ones these. */
    RecordChanges changesFrom(StoredTokens earlier) {
        RecordChanges changes = new RecordChanges();
        earlier.tokens.keySet().stream().filter(hash -> !knows(hash)).forEach(hash -> changes.remove(TOKENS.key(hash)));
        tokens.forEach((hash, token) -> {
            if (!token.equals(earlier.tokens.get(hash))) {
                changes.put(TOKENS.key(hash), token);
            }
        });
        return changes;
    }

    Optional<Caller> callerOf(String hash) {
        return Optional.ofNullable(tokens.get(hash))
                .filter(token -> !token.isRevoked)
                .map(token -> new Caller(token.user, token.isAdmin));
    }

    List<TokenFile.Entry> valid() {
        return tokens.entrySet().stream()
                .flatMap(token -> callerOf(token.getKey())
                        .map(caller -> new TokenFile.Entry(token.getKey(), caller, token.getValue().created))
                        .stream())
                .sorted(Comparator.comparing(TokenFile.Entry::created))
                .toList();
    }

    List<String> revoked() {
        return tokens.entrySet().stream()
                .filter(token -> token.getValue().isRevoked)
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean knows(String hash) {
        return tokens.containsKey(hash);
    }

    boolean isEmpty() {
        return tokens.isEmpty();
    }
}
