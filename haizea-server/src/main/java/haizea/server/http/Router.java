package haizea.server.http;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.CompletableFuture;

/** What the transport hands its requests to. */
public interface Router {
    Route route(HttpRequest request, LocalPeer peer) throws Rejection;
    /** The URI is empty if the request had none. */
    Reply explain(String uri, Rejection rejection);

    /** What to do with a request's body, once its headers have passed. */
    interface Route {
        CompletableFuture<Reply> answer(byte[] body);
    }

    /** Turns a request away on its headers alone, before its body takes any memory. */
    final class Rejection extends Exception {
        private static final long serialVersionUID = 1;

        private final int status;

        public Rejection(HttpResponseStatus status, String message) {
            super(message, null, false, false);
            this.status = status.code();
        }

        public int status() {
            return status;
        }

        public Reply asText() {
            Reply reply = Reply.error(HttpResponseStatus.valueOf(status), String.valueOf(getMessage()));
            return status == HttpResponseStatus.METHOD_NOT_ALLOWED.code() ? reply.with("allow", "POST") : reply;
        }
    }
}
