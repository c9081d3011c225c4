package haizea.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An answer.
 *
 * @param rest of the body, if there may be more than its first part
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Reply(
        int status,
        Map<String, String> headers,
        byte[] first,
        @Nullable Parts rest) {
    /** Each part is asked for only when the client has taken the last, so a long body needs little memory. */
    public interface Parts {
        /** Empty at the end. A failure breaks the connection, so that the client sees the body to be incomplete. */
        CompletableFuture<byte[]> next();

        /** Called once, at the end or when the client has gone. It must not block. */
        default void close() {}
    }

    public static Reply of(int status, String contentType, byte[] body) {
        return new Reply(status, Map.of("content-type", contentType), body, null);
    }

    public static Reply xml(byte[] body) {
        return of(HttpResponseStatus.OK.code(), "text/xml; charset=utf-8", body);
    }

    static Reply error(HttpResponseStatus status, String message) {
        return of(status.code(), "text/plain; charset=utf-8", (message + "\n").getBytes(UTF_8));
    }

    public Reply with(String header, String value) {
        Map<String, String> all = new TreeMap<>(headers);
        all.put(header, value);
        return new Reply(status, all, first, rest);
    }

    public Reply followedBy(Parts more) {
        return new Reply(status, headers, first, more);
    }
}
