package haizea.tools.client;

import haizea.formats.io.InputFiles;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads public keys from files such as {@code id_ed25519.pub} and {@code authorized_keys}. */
final class SshKeys {
    private static final int MOST_CHARACTERS = 131_072;
    private static final Pattern KEY =
            Pattern.compile("((?:ssh|ecdsa|sk)-\\S+)\\s+(AAAA[A-Za-z0-9+/]+=*)(?:\\s+(.*))?");

    private SshKeys() {}

    /** A line that is no key is never quoted, since it may be part of a private one. */
    static List<String> read(Path file) {
        List<String> lines = InputFiles.wholeText(file, "key file", MOST_CHARACTERS)
                .lines()
                .map(String::strip)
                .toList();
        List<String> keys = new ArrayList<>();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            Matcher key = KEY.matcher(line);
            if (key.matches()) {
                keys.add(Words.oneLine(
                        key.group(1) + " " + key.group(2) + (key.group(3) == null ? "" : " " + key.group(3))));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw new InputException(
                        new Place(file, number),
                        line.contains("PRIVATE KEY")
                                ? "this is a private key; give the public one, whose name ends in .pub"
                                : "expected an OpenSSH public key, such as 'ssh-ed25519 AAAA...'");
            }
        }
        if (keys.isEmpty()) {
            throw new InputException(file + ": it holds no key");
        }
        return keys;
    }
}
