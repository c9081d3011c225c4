package haizea.server.http;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What the transport hands its requests to. */
public interface Router {
    Route route(HttpRequest request, LocalPeer peer) throws Rejection;

    /** What to do with a request's body, once its headers have passed. */
    interface Route {
        CompletableFuture<Reply> answer(byte[] body);
    }

    /** Turns a request away on its headers alone, before its body takes any memory. */
    final class Rejection extends Exception {
        private static final long serialVersionUID = 1;

        private final int status;
        private boolean isJson;

        public Rejection(HttpResponseStatus status, String message) {
            super(message, null, false, false);
            this.status = status.code();
        }

        public Rejection asJson(boolean wanted) {
            isJson = wanted;
            return this;
        }

        Reply reply() {
            String message = String.valueOf(getMessage());
            Reply reply = isJson
                    ? Reply.json(status, Map.of("error", message))
                    : Reply.error(HttpResponseStatus.valueOf(status), message);
            return status == HttpResponseStatus.METHOD_NOT_ALLOWED.code() ? reply.with("allow", "POST") : reply;
        }
    }
}
