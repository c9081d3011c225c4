package haizea.server.http;

import static java.util.Objects.requireNonNullElse;

import haizea.config.ini.Option;
import haizea.config.options.Configuration;
import haizea.config.options.ServerOptions;
import haizea.formats.text.ExplainedException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** The certificate and key that new connections get. One thread may replace them while others read. */
public final class ServerCertificate {
    private static final Integer DNS_NAME = 2;

    /** A pair that was found to work, with the configuration that names its files. */
    public record Loaded(Configuration config, String digest, SslContext context, List<String> names) {}

    private volatile Loaded current;

    ServerCertificate(Configuration config) {
        current = load(config);
    }

    SslContext context() {
        return current.context;
    }

    List<String> names() {
        return current.names;
    }

    public void use(Loaded pair) {
        current = pair;
    }

    /** Takes the files' contents if they have changed, and tells whether they had. A bad pair changes nothing. */
    public boolean renew() {
        Configuration config = current.config;
        boolean changed = !current.digest.equals(
                digest(read(config, ServerOptions.TLS_CERTIFICATE), read(config, ServerOptions.TLS_KEY)));
        if (changed) {
            current = load(config);
        }
        return changed;
    }

    public static Loaded load(Configuration config) {
        byte[] certificate = read(config, ServerOptions.TLS_CERTIFICATE);
        byte[] key = read(config, ServerOptions.TLS_KEY);
        try {
            List<String> names = names(certificate);
            SslContext context = SslContextBuilder.forServer(
                            new ByteArrayInputStream(certificate), new ByteArrayInputStream(key))
                    .build();
            if (!KeyCheck.passes(context)) {
                throw config.problem(ServerOptions.TLS_KEY, "tls-key is not the key of tls-certificate");
            }
            return new Loaded(config, digest(certificate, key), context, names);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw config.problem(
                    ServerOptions.TLS_CERTIFICATE,
                    "tls-certificate and tls-key must be PEM, the key unencrypted PKCS#8: " + e.getMessage());
        }
    }

    private static List<String> names(byte[] certificate) throws GeneralSecurityException {
        X509Certificate own = (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
        return requireNonNullElse(own.getSubjectAlternativeNames(), List.<List<?>>of()).stream()
                .filter(name -> DNS_NAME.equals(name.get(0)))
                .map(name -> String.valueOf(name.get(1)))
                .toList();
    }

    private static byte[] read(Configuration config, Option<Path> option) {
        Path file = config.inputFile(option, config.get(option));
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw config.problem(option, option.name() + " is '" + file + "': " + ExplainedException.describe(e));
        }
    }

    private static String digest(byte[] certificate, byte[] key) {
        return DigestUtils.sha256Hex(certificate) + DigestUtils.sha256Hex(key);
    }
}
