package haizea.server.api;

import haizea.formats.text.ExplainedException;
import haizea.formats.text.Words;
import haizea.server.access.Caller;
import haizea.server.api.answers.ErrorAnswer;
import haizea.server.engine.Refusal;
import haizea.server.http.Reply;
import haizea.server.http.Router;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the handler of a request under {@link #ROOT}, and turns its answer or its refusal into JSON. */
public final class Api {
    public static final String ROOT = "/api/v1/";
    public static final String DESCRIPTION = ROOT + "openapi.json";

    /** Some operations that belong together. */
    public interface Routes {
        void addTo(Api api);
    }

    public interface Handler<T> {
        CompletableFuture<T> answer(ApiRequest request);
    }

    private record Route(Operation<?> operation, Pattern pattern, Handler<Reply> handler) {}

    private final List<Route> routes = new ArrayList<>();
    private @Nullable CompletableFuture<Reply> description;

    public static Api of(Routes... parts) {
        Api api = new Api();
        Stream.of(parts).forEach(part -> part.addTo(api));
        return api;
    }

    private Api() {}

    public <T extends Record> void add(Operation<T> operation, Handler<T> handler) {
        addStreaming(operation, request -> handler.answer(request).thenApply(Api::ok));
    }

    /** For an operation that may answer with a stream. */
    public void addStreaming(Operation<?> operation, Handler<Reply> handler) {
        routes.add(new Route(
                operation, Pattern.compile(ROOT + operation.path().replaceAll("\\{\\w+}", "([^/]+)")), handler));
    }

    /** OpenAPI. It is made when it is first asked for, and off the network's thread. */
    public synchronized CompletableFuture<Reply> description() {
        if (description == null) {
            description = CompletableFuture.supplyAsync(() -> AnswerJson.reply(
                    HttpURLConnection.HTTP_OK,
                    OpenApi.of(
                            routes.stream().<Operation<?>>map(Route::operation).toList())));
        }
        return description;
    }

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
                error(new Refusal(Refusal.Kind.METHOD_NOT_ALLOWED, "this takes " + allowed))
                        .with("allow", allowed.toString()));
    }

    public static Reply ok(Record answer) {
        return AnswerJson.reply(HttpURLConnection.HTTP_OK, answer);
    }

    /** For a request that was turned away before it came here. */
    public static Reply rejected(Router.Rejection rejection) {
        Refusal.Kind kind = switch (rejection.status()) {
            case HttpURLConnection.HTTP_UNAUTHORIZED -> Refusal.Kind.UNAUTHORIZED;
            case HttpURLConnection.HTTP_FORBIDDEN -> Refusal.Kind.FORGED_REQUEST;
            case HttpURLConnection.HTTP_ENTITY_TOO_LARGE -> Refusal.Kind.TOO_LARGE;
            case HttpURLConnection.HTTP_UNAVAILABLE -> Refusal.Kind.UNAVAILABLE;
            default -> Refusal.Kind.BAD_REQUEST;
        };
        return error(new Refusal(kind, String.valueOf(rejection.getMessage())));
    }

    private static Reply error(Throwable failure) {
        Refusal refusal = Refusal.of(failure).orElseThrow(() -> new CompletionException(failure));
        return AnswerJson.reply(refusal.kind().status(), ErrorAnswer.of(refusal));
    }
}
