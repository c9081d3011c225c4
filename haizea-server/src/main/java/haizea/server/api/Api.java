package haizea.server.api;

import haizea.formats.text.ExplainedException;
import haizea.formats.text.Words;
import haizea.server.access.Caller;
import haizea.server.engine.Refusal;
import haizea.server.http.JsonApi;
import haizea.server.http.Reply;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the handler of a request under {@code /api/v1}, and turns refusals into JSON. */
public final class Api implements JsonApi {
    private static final int METHOD_NOT_ALLOWED = 405;

    interface Handler {
        CompletableFuture<Reply> answer(ApiRequest request);
    }

    /** A part of the path in braces stands for any one part. */
    private record Route(Operation operation, Pattern pattern, Handler handler) {}

    private final List<Route> routes = new ArrayList<>();

    void add(Operation operation, Handler handler) {
        routes.add(new Route(
                operation, Pattern.compile(ROOT + operation.path().replaceAll("\\{\\w+}", "([^/]+)")), handler));
    }

    /** OpenAPI, from the same declarations that requests are checked against. */
    @Override
    public Reply description() {
        return ok(OpenApi.describe(routes.stream().map(Route::operation).toList()));
    }

    @Override
    public CompletableFuture<Reply> answer(Caller caller, HttpRequest request, byte[] body) {
        try {
            return dispatch(caller, request, body).exceptionally(Api::error);
        } catch (Refusal | ExplainedException e) {
            return CompletableFuture.completedFuture(error(e));
        }
    }

    private CompletableFuture<Reply> dispatch(Caller caller, HttpRequest request, byte[] body) {
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        String path;
        Map<String, List<String>> query;
        try {
            path = uri.path();
            query = uri.parameters();
        } catch (IllegalArgumentException e) {
            throw new Refusal(Refusal.Kind.BAD_REQUEST, "the URI has a malformed escape");
        }
        StringJoiner allowed = new StringJoiner(", ");
        for (Route route : routes) {
            Matcher parts = route.pattern.matcher(path);
            if (parts.matches()
                    && route.operation.method().equals(request.method().name())) {
                return route.handler.answer(new ApiRequest(
                        caller, parts.toMatchResult(), route.operation.read(query, body), request.headers(), body));
            }
            if (parts.matches()) {
                allowed.add(route.operation.method());
            }
        }
        if (allowed.length() == 0) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, "there is nothing at " + Words.quote(path));
        }
        return CompletableFuture.completedFuture(
                Reply.json(METHOD_NOT_ALLOWED, Map.of("error", "this takes " + allowed))
                        .with("allow", allowed.toString()));
    }

    static Reply ok(Object value) {
        return Reply.json(HttpURLConnection.HTTP_OK, value);
    }

    private static Reply error(Throwable failure) {
        Refusal refusal = Refusal.of(failure).orElseThrow(() -> new CompletionException(failure));
        return Reply.json(refusal.kind().status(), Map.of("error", String.valueOf(refusal.getMessage())));
    }
}
