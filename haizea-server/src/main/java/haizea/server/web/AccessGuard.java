package haizea.server.web;

import haizea.formats.text.ExplainedException;
import haizea.server.access.Authenticator;
import haizea.server.access.Caller;
import haizea.server.http.ForgeryGuard;
import haizea.server.http.LocalPeer;
import haizea.server.http.Router;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says who a request comes from, or turns it away. */
public final class AccessGuard {
    private static final Pattern PROXY_HEADER =
            Pattern.compile("forwarded|x-forwarded-.*|x-real-ip|via", Pattern.CASE_INSENSITIVE);
    private static final Pattern BEARER = Pattern.compile("\\s*bearer\\s", Pattern.CASE_INSENSITIVE);

    private final ForgeryGuard forgeries;
    private final Authenticator authenticator;

    public AccessGuard(ForgeryGuard forgeries, Authenticator authenticator) {
        this.forgeries = forgeries;
        this.authenticator = authenticator;
    }

    Caller admit(HttpRequest request, LocalPeer peer) throws Router.Rejection {
        try {
            return authenticator.requiresTokens() ? withToken(request.headers()) : anonymous(request, peer);
        } catch (IOException e) {
            throw new Router.Rejection(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    "the server cannot read its token file: " + ExplainedException.describe(e));
        } catch (ExplainedException e) {
            throw new Router.Rejection(HttpResponseStatus.SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
        }
    }

    private Caller withToken(HttpHeaders headers) throws IOException, Router.Rejection {
        String authorization = headers.get(HttpHeaderNames.AUTHORIZATION, "");
        Caller caller = authenticator
                .identify(authorization)
                .orElseThrow(() -> new Router.Rejection(HttpResponseStatus.UNAUTHORIZED, "a valid token is needed"));
        // A browser may add a password by itself, but never a bearer token, so that cannot be forged.
        if (!BEARER.matcher(authorization).lookingAt()) {
            refuse(forgeries.foreignOrigin(headers));
        }
        return caller;
    }

    private Caller anonymous(HttpRequest request, LocalPeer peer) throws Router.Rejection {
        if (cameThroughProxy(request, peer)) {
            throw new Router.Rejection(
                    HttpResponseStatus.UNAUTHORIZED,
                    "a request through a proxy or from a service needs a token; make one on the server with haizea-token create");
        }
        refuse(forgeries.foreignHost(request.headers()).or(() -> forgeries.foreignOrigin(request.headers())));
        return Caller.ANONYMOUS;
    }

    /**
     * By default nginx adds no header of its own. Before 1.29.7 it sends HTTP/1.0 with {@code Connection: close}, which
     * Python 2's XML-RPC client does not. With HTTP/1.1 it looks like any client, so only its account tells.
     */
    private static boolean cameThroughProxy(HttpRequest request, LocalPeer peer) {
        if (request.headers().names().stream().anyMatch(PROXY_HEADER.asMatchPredicate())) {
            return true;
        }
        return (request.headers().contains(HttpHeaderNames.CONNECTION)
                        && request.protocolVersion().equals(HttpVersion.HTTP_1_0))
                || peer.mayBeAService();
    }

    private static void refuse(Optional<String> objection) throws Router.Rejection {
        if (objection.isPresent()) {
            throw new Router.Rejection(HttpResponseStatus.FORBIDDEN, objection.get());
        }
    }
}
