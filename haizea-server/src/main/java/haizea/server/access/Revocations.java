package haizea.server.access;

import haizea.formats.io.WholeFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of revoked tokens, so that no old copy of the token file brings one back. {@code haizea-token} must be
 * able to write them whether or not a server runs, so they are in files: one beside the token file and one in the
 * store's folder, either of which may be lost. A server copies them into its store.
 */
public final class Revocations {
    private static final String SIGNATURE = "haizea-revoked-tokens 1";
    private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");

    private final List<Path> files;

    Revocations(List<Path> files) {
        this.files = files;
    }

    /** {@code store} is the folder of a store that exists, or null. */
    public static Revocations of(TokenFile tokens, @Nullable Path store) {
        Path beside = Path.of(tokens.path() + ".revoked");
        return new Revocations(store == null ? List.of(beside) : List.of(beside, fileIn(store)));
    }

    /** Only those in the folder of a store or a backup. */
    static Revocations in(Path folder) {
        return new Revocations(List.of(fileIn(folder)));
    }

    private static Path fileIn(Path folder) {
        return folder.resolve("tokens-revoked");
    }

    public Set<String> read() throws IOException {
        Set<String> hashes = new TreeSet<>();
        for (Path file : files) {
            List<String> lines =
                    Files.notExists(file) ? List.of(SIGNATURE) : Files.readAllLines(file, StandardCharsets.ISO_8859_1);
            if (lines.isEmpty()
                    || !lines.get(0).equals(SIGNATURE)
                    || !lines.stream().skip(1).allMatch(HASH.asMatchPredicate())) {
                throw new IOException("the list of revoked tokens, " + file + ", is damaged");
            }
            hashes.addAll(lines.subList(1, lines.size()));
        }
        return hashes;
    }

    void add(Collection<String> revoked) throws IOException {
        if (revoked.isEmpty()) {
            return;
        }
        Set<String> hashes = read();
        hashes.addAll(revoked);
        for (Path file : files) {
            WholeFile.writePrivate(file, SIGNATURE + "\n" + String.join("\n", hashes) + "\n");
        }
    }
}
