package haizea.server.http;

import haizea.config.InputException;
import haizea.server.access.Authenticator;
import haizea.server.access.Caller;
import haizea.server.api.Api;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Decides what becomes of a request. */
public final class Router {
    private final ForgeryGuard guard;
    private final Authenticator authenticator;
    private final RpcMethods rpc;
    private final Api api;

    /** What to do with a request's body, once its headers have passed. */
    public interface Route {
        CompletableFuture<Reply> answer(byte[] body);
    }

    /** Turns a request away on its headers alone, before its body takes any memory. */
    static final class Rejection extends Exception {
        private static final long serialVersionUID = 1;

        private final int status;

        Rejection(HttpResponseStatus status, String message) {
            super(message, null, false, false);
            this.status = status.code();
        }

        Reply reply() {
            Reply reply = Reply.error(HttpResponseStatus.valueOf(status), String.valueOf(getMessage()));
            return status == HttpResponseStatus.METHOD_NOT_ALLOWED.code() ? reply.with("allow", "POST") : reply;
        }
    }

    public Router(ForgeryGuard guard, Authenticator authenticator, RpcMethods rpc, Api api) {
        this.api = api;
        this.guard = guard;
        this.authenticator = authenticator;
        this.rpc = rpc;
    }

    Route route(HttpRequest request) throws Rejection {
        Optional<String> forgery = guard.objection(request.headers());
        if (forgery.isPresent()) {
            throw new Rejection(HttpResponseStatus.FORBIDDEN, forgery.get());
        }
        Caller caller = caller(request);
        if (request.uri().startsWith(Api.ROOT)) {
            return body -> api.answer(caller, request, body);
        }
        if (!request.uri().equals("/RPC2") && !request.uri().equals("/")) {
            throw new Rejection(HttpResponseStatus.NOT_FOUND, "XML-RPC is served at /RPC2 and /");
        }
        if (!request.method().equals(HttpMethod.POST)) {
            throw new Rejection(HttpResponseStatus.METHOD_NOT_ALLOWED, "this is a Haizea server; POST XML-RPC to it");
        }
        return body -> rpc.answer(caller, body);
    }

    private Caller caller(HttpRequest request) throws Rejection {
        try {
            return authenticator
                    .identify(request.headers().get(HttpHeaderNames.AUTHORIZATION))
                    .orElseThrow(() -> new Rejection(HttpResponseStatus.UNAUTHORIZED, "a valid token is needed"));
        } catch (IOException e) {
            throw new Rejection(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    "the server cannot read its token file: " + InputException.describe(e));
        }
    }
}
