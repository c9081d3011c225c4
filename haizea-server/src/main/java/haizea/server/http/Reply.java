package haizea.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Iterator;
import java.util.List;

/**
 * An answer.
 *
 * @param parts of the body, made only as the client takes them, so that a long list needs little memory
 */
record Reply(HttpResponseStatus status, String contentType, Iterator<byte[]> parts) {
    static Reply xml(Iterator<byte[]> parts) {
        return new Reply(HttpResponseStatus.OK, "text/xml; charset=utf-8", parts);
    }

    static Reply xml(byte[] body) {
        return xml(List.of(body).iterator());
    }

    static Reply error(HttpResponseStatus status, String message) {
        return new Reply(
                status,
                "text/plain; charset=utf-8",
                List.of((message + "\n").getBytes(UTF_8)).iterator());
    }
}
