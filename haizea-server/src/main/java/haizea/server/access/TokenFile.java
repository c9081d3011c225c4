package haizea.server.access;

import static java.util.Objects.requireNonNull;

import haizea.formats.io.WholeFile;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.IOConsumer;

/** The file of tokens. It holds only their hashes: a token is 256 random bits, so a fast hash is safe. */
public final class TokenFile {
    /** Where the commands look for the token to send. */
    public static final String OWN_TOKEN = "~/.haizea/token";

    private static final String SIGNATURE = "haizea-tokens 1";
    private static final Pattern USER = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@-]{0,63}");
    private static final Pattern LINE = Pattern.compile("([0-9a-f]{64}) (" + USER + ") (user|admin) (\\S+)");
    private static final int SECRET_BYTES = 32;

    /** One token, without its secret. */
    public record Entry(String hash, Caller caller, String created) {
        /** Short enough to type, and no help in finding the secret. */
        public String id() {
            return hash.substring(0, 8);
        }

        public String role() {
            return caller.isAdmin() ? "admin" : "user";
        }
    }

    private final Path path;

    public TokenFile(Path path) {
        this.path = path;
    }

    public Path path() {
        return path;
    }

    Path lockPath() {
        return Path.of(path + ".lock");
    }

    public boolean exists() {
        return Files.exists(path);
    }

    public List<Entry> read() throws IOException {
        List<String> lines = exists() ? Files.readAllLines(path) : List.of(SIGNATURE);
        if (lines.isEmpty() || !lines.get(0).equals(SIGNATURE)) {
            throw new IOException("it is not a token file of ours");
        }
        List<Entry> entries = new ArrayList<>();
        for (int i = 1; i < lines.size(); i++) {
            Matcher line = LINE.matcher(lines.get(i).strip());
            if (line.matches()) {
                entries.add(new Entry(
                        line.group(1), new Caller(line.group(2), line.group(3).equals("admin")), line.group(4)));
            } else if (!lines.get(i).isBlank()) {
                throw new IOException("line " + (i + 1) + " is damaged");
            }
        }
        return entries;
    }

    /** Returns the secret, which is kept nowhere. */
    public String create(Caller caller) throws IOException {
        String secret = newSecret();
        add(secret, caller);
        return secret;
    }

    /** Makes the file, with an admin token that is saved for this account's commands. Returns where it is saved. */
    public Path begin(Path ownToken) throws IOException {
        String secret = newSecret();
        Path saved =
                Files.exists(ownToken) ? Path.of(ownToken + "-" + hash(secret).substring(0, 8)) : ownToken;
        WholeFile.writePrivate(saved, secret + "\n");
        add(secret, new Caller("admin", true));
        return saved;
    }

    /** Revokes this token, the one with this id, or all of this user's. Returns how many. */
    public int revoke(String idOrUser, Revocations revocations) throws IOException {
        Predicate<Entry> chosen = entry -> entry.id().equals(idOrUser)
                || entry.hash.equals(hash(idOrUser))
                || entry.caller.user().equals(idOrUser);
        int count = (int) read().stream().filter(chosen).count();
        if (count > 0) {
            change(entries -> {
                revocations.add(entries.stream().filter(chosen).map(Entry::hash).toList());
                entries.removeIf(chosen);
            });
        }
        return count;
    }

    public static String checkedUser(String name) {
        if (!USER.matcher(name).matches()) {
            throw new InputException("the user " + Words.quote(name) + " must be 1 to 64 letters, digits or _ . @ -");
        }
        return name;
    }

    static String hash(String secret) {
        return DigestUtils.sha256Hex(secret);
    }

    private static String newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return "hz_" + HexFormat.of().formatHex(secret);
    }

    private void add(String secret, Caller caller) throws IOException {
        String now = Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString();
        change(entries -> entries.add(new Entry(hash(secret), caller, now)));
    }

    /** Under a lock, so that a revocation is not undone by a command that ran at the same time. */
    private void change(IOConsumer<List<Entry>> change) throws IOException {
        Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
        try (FileChannel lock = FileChannel.open(lockPath(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            List<Entry> entries = read();
            change.accept(entries);
            write(entries);
        }
    }

    /** Whatever the file held is gone. */
    void write(List<Entry> entries) throws IOException {
        StringBuilder text = new StringBuilder(SIGNATURE + "\n");
        for (Entry entry : entries) {
            text.append(String.join(" ", entry.hash, entry.caller.user(), entry.role(), entry.created))
                    .append('\n');
        }
        WholeFile.writePrivate(path, text.toString());
    }
}
