package haizea.server.http;

import static java.util.Objects.requireNonNullElse;

import haizea.config.Words;
import haizea.config.options.Configuration;
import haizea.config.options.ServerOptions;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and how the server listens.
 *
 * @param names that clients may call it by
 */
public record Endpoint(
        InetSocketAddress address,
        @Nullable SslContext tls,
        List<String> names,
        int maxConnections,
        long timeoutSeconds) {
    private static final Integer DNS_NAME = 2;

    public static Endpoint of(Configuration config) {
        String bind = config.get(ServerOptions.BIND);
        InetSocketAddress address = new InetSocketAddress(
                bind, config.get(ServerOptions.SERVER_PORT).intValue());
        if (address.isUnresolved()) {
            throw config.problem(
                    ServerOptions.BIND, "bind is " + Words.quote(bind) + ": that is no address, and no name of one");
        }
        List<String> names = new ArrayList<>(
                List.of(config.find(ServerOptions.HOST_NAMES).orElse(bind).split("[\\s,]+", 0)));
        names.add(bind);
        SslContext tls = null;
        if (config.find(ServerOptions.TLS_CERTIFICATE).isPresent()
                || config.find(ServerOptions.TLS_KEY).isPresent()) {
            tls = tls(config, names);
        } else if (!address.getAddress().isLoopbackAddress()) {
            throw config.problem(
                    ServerOptions.BIND,
                    "bind is " + Words.quote(bind)
                            + ", which others can reach, so TLS is needed: set tls-certificate and tls-key in [server]");
        }
        return new Endpoint(
                address,
                tls,
                names,
                config.get(ServerOptions.MAX_CONNECTIONS).intValue(),
                config.get(ServerOptions.REQUEST_TIMEOUT));
    }

    public boolean isLoopback() {
        return address.getAddress().isLoopbackAddress();
    }

    public String url(int port) {
        return (tls == null ? "http://" : "https://")
                + NetUtil.toSocketAddressString(
                        address.getAddress().isAnyLocalAddress() ? "localhost" : address.getHostString(), port);
    }

    private static SslContext tls(Configuration config, List<String> names) {
        Path certificate = config.inputFile(ServerOptions.TLS_CERTIFICATE, config.get(ServerOptions.TLS_CERTIFICATE));
        Path key = config.inputFile(ServerOptions.TLS_KEY, config.get(ServerOptions.TLS_KEY));
        try (InputStream in = Files.newInputStream(certificate)) {
            X509Certificate own =
                    (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
            for (List<?> name : requireNonNullElse(own.getSubjectAlternativeNames(), List.<List<?>>of())) {
                if (DNS_NAME.equals(name.get(0))) {
                    names.add(String.valueOf(name.get(1)));
                }
            }
            SslContext tls = SslContextBuilder.forServer(certificate.toFile(), key.toFile())
                    .build();
            if (!KeyCheck.passes(tls)) {
                throw config.problem(ServerOptions.TLS_KEY, "tls-key is not the key of tls-certificate");
            }
            return tls;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw config.problem(
                    ServerOptions.TLS_CERTIFICATE,
                    "tls-certificate and tls-key must be PEM, the key unencrypted PKCS#8: " + e.getMessage());
        }
    }
}
