package haizea.server.web;

import haizea.server.access.Caller;
import haizea.server.api.Api;
import haizea.server.http.LocalPeer;
import haizea.server.http.Reply;
import haizea.server.http.Router;
import haizea.server.rpc.RpcMethods;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a request. Only the page's files, the API's description and the health check need no token.
 */
public final class SiteRouter implements Router {
    private final AccessGuard guard;
    private final RpcMethods rpc;
    private final Api api;
    private final Monitoring monitoring;

    public SiteRouter(AccessGuard guard, RpcMethods rpc, Api api, Monitoring monitoring) {
        this.guard = guard;
        this.rpc = rpc;
        this.api = api;
        this.monitoring = monitoring;
    }

    @Override
    public Route route(HttpRequest request, LocalPeer peer) throws Rejection {
        String path = request.uri().split("\\?", 2)[0];
        Route open = request.method().equals(HttpMethod.GET) ? withoutToken(path) : null;
        return open != null ? open : withToken(request, path, guard.admit(request, peer));
    }

    @Override
    public Reply explain(String uri, Rejection rejection) {
        return uri.startsWith(Api.ROOT) ? Api.rejected(rejection) : rejection.asText();
    }

    private @Nullable Route withoutToken(String path) {
        if (path.equals("/healthz")) {
            return body -> monitoring.health();
        }
        if (path.equals(Api.DESCRIPTION)) {
            return body -> api.description();
        }
        return WebPage.find(path)
                .<Route>map(reply -> body -> CompletableFuture.completedFuture(reply))
                .orElse(null);
    }

    private Route withToken(HttpRequest request, String path, Caller caller) throws Rejection {
        if (path.startsWith(Api.ROOT)) {
            return body -> api.answer(caller, request, body);
        }
        if (path.equals("/metrics") && request.method().equals(HttpMethod.GET)) {
            return body -> monitoring.metrics();
        }
        if (!path.equals("/RPC2") && !path.equals("/")) {
            throw new Rejection(
                    HttpResponseStatus.NOT_FOUND, "the page is at /, XML-RPC at /RPC2, and JSON under " + Api.ROOT);
        }
        if (!request.method().equals(HttpMethod.POST)) {
            throw new Rejection(HttpResponseStatus.METHOD_NOT_ALLOWED, "this is a Haizea server; POST XML-RPC to it");
        }
        return body -> rpc.answer(caller, body);
    }
}
