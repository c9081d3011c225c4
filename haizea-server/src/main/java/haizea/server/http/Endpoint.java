package haizea.server.http;

import haizea.config.options.Configuration;
import haizea.config.options.ServerOptions;
import haizea.formats.text.Words;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where and how the server listens.
 *
 * @param givenNames that clients may call it by, besides the certificate's
 */
public record Endpoint(
        InetSocketAddress address,
        @Nullable ServerCertificate tls,
        List<String> givenNames,
        int maxConnections,
        long timeoutSeconds) {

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
        ServerCertificate tls = null;
        if (config.find(ServerOptions.TLS_CERTIFICATE).isPresent()
                || config.find(ServerOptions.TLS_KEY).isPresent()) {
            tls = new ServerCertificate(config);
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

    /** All that clients may call it by just now. */
    public List<String> names() {
        return tls == null
                ? givenNames
                : Stream.concat(givenNames.stream(), tls.names().stream()).toList();
    }
}
