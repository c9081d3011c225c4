package haizea.formats.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.MessageDigestAlgorithms;

/** The SHA-256 of files. Runs that share this object read a file once, unless it is written again meanwhile. */
public final class FileHashes {
    private final Map<String, String> known = new HashMap<>();

    public synchronized Map<String, String> of(Map<String, Path> files) throws IOException {
        Map<String, String> hashes = new LinkedHashMap<>();
        for (Map.Entry<String, Path> named : files.entrySet()) {
            Path file = named.getValue();
            String edition = Files.getLastModifiedTime(file).toMillis() + " " + Files.size(file) + " " + file;
            String hash = known.get(edition);
            if (hash == null) {
                hash = new DigestUtils(MessageDigestAlgorithms.SHA_256).digestAsHex(file);
                known.put(edition, hash);
            }
            hashes.put(named.getKey(), hash);
        }
        return hashes;
    }
}
