package haizea.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds who a request comes from. It follows the token file, so a new or revoked token counts at once. */
public final class Authenticator {
    private final TokenRequirement requirement;
    private final TokenFile file;
    private boolean required;
    private List<Object> version = List.of();
    private Map<String, Caller> callers = Map.of();

    public Authenticator(TokenRequirement requirement) throws IOException {
        this.requirement = requirement;
        file = requirement.tokens();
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
        refresh();
        return Optional.ofNullable(authorization == null ? null : callers.get(TokenFile.hash(secret(authorization))));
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

    private void refresh() throws IOException {
        List<Object> current = List.of();
        if (file.exists()) {
            BasicFileAttributes attributes = Files.readAttributes(file.path(), BasicFileAttributes.class);
            current = List.of(attributes.lastModifiedTime(), attributes.size(), String.valueOf(attributes.fileKey()));
        }
        if (!current.equals(version)) {
            callers = file.read().stream()
                    .collect(Collectors.toMap(TokenFile.Entry::hash, TokenFile.Entry::caller, (a, b) -> a));
            version = current;
        }
    }
}
