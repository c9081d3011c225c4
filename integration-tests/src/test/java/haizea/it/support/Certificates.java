package haizea.it.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;

/** Self-signed certificates for localhost, as PEM files. */
public final class Certificates {
    private Certificates() {}

    /** Writes {@code cert.pem} and {@code key.pem} in the folder, which it makes if need be. */
    public static Path writeIn(Path folder) throws Exception {
        Files.createDirectories(folder);
        Terminal.launch(folder, (Object[])
                (System.getProperty("java.home") + "/bin/keytool|-genkeypair|-keyalg|EC|-alias|own|-dname|CN=localhost"
                                + "|-ext|san=dns:localhost|-keystore|own.p12|-storepass|secret")
                        .split("\\|"));
        KeyStore keys = KeyStore.getInstance(folder.resolve("own.p12").toFile(), "secret".toCharArray());
        writePem(
                folder.resolve("cert.pem"),
                "CERTIFICATE",
                keys.getCertificate("own").getEncoded());
        writePem(
                folder.resolve("key.pem"),
                "PRIVATE KEY",
                keys.getKey("own", "secret".toCharArray()).getEncoded());
        return folder;
    }

    public static void writePem(Path file, String kind, byte[] bytes) throws IOException {
        Files.writeString(
                file,
                "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes)));
    }
}
