package haizea.server.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Refuses what a web page in a user's browser could send: a request from another origin, or one to a name that the
 * page's owner has pointed at this server.
 */
public final class ForgeryGuard {
    private final Supplier<List<String>> ownNames;
    private final boolean loopbackOnly;

    /** A name may begin with {@code *.}, as in a certificate. */
    public ForgeryGuard(Supplier<List<String>> ownNames, boolean loopbackOnly) {
        this.ownNames = ownNames;
        this.loopbackOnly = loopbackOnly;
    }

    /** Why the request is refused, if it is. Only old clients send no Host, and never a browser. */
    public Optional<String> foreignHost(HttpHeaders headers) {
        return headers.getAll(HttpHeaderNames.HOST).stream().allMatch(this::isOwn)
                ? Optional.empty()
                : Optional.of("this server does not go by that name; see host-names in its [server] options");
    }

    public Optional<String> foreignOrigin(HttpHeaders headers) {
        List<String> hosts = headers.getAll(HttpHeaderNames.HOST);
        for (String origin : headers.getAll(HttpHeaderNames.ORIGIN)) {
            if (hosts.stream()
                    .noneMatch(host ->
                            origin.equalsIgnoreCase("http://" + host) || origin.equalsIgnoreCase("https://" + host))) {
                return Optional.of("requests from another site's pages are refused");
            }
        }
        return Optional.empty();
    }

    private boolean isOwn(String hostAndPort) {
        int colon = hostAndPort.lastIndexOf(':');
        String name = (colon > hostAndPort.lastIndexOf(']') ? hostAndPort.substring(0, colon) : hostAndPort)
                .toLowerCase(Locale.ROOT);
        String wildcard = "*" + name.substring(Math.max(0, name.indexOf('.')));
        if (name.equals("localhost")
                || ownNames.get().stream()
                        .anyMatch(own -> own.equalsIgnoreCase(name) || own.equalsIgnoreCase(wildcard))) {
            return true;
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
        return literal != null && (!loopbackOnly || literal.isLoopbackAddress());
    }
}
