package haizea.formats.xmlrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A server that is reached over HTTP or HTTPS. A request is sent once: it is never repeated or redirected. */
public record HttpEndpoint(
        URI uri, @Nullable String authorization, @Nullable SSLSocketFactory tls, int answerMillis) {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int LONGEST_EXPLANATION = 2000;

    /** The server answered with an error. */
    public static final class StatusException extends IOException {
        private static final long serialVersionUID = 1;

        private final int status;
        private final String explanation;

        StatusException(int status, String explanation) {
            super("HTTP " + status + (explanation.isEmpty() ? "" : ": " + explanation));
            this.status = status;
            this.explanation = explanation;
        }

        public int status() {
            return status;
        }

        /** The body, if it is text or JSON. */
        public String explanation() {
            return explanation;
        }
    }

    /** Returns the answer's body. Without {@code tls}, the JDK's trusted certificates apply. */
    public InputStream send(String method, Map<String, String> headers, byte @Nullable [] body) throws IOException {
        HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        if (tls != null && http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(tls);
        }
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setReadTimeout(answerMillis);
        http.setInstanceFollowRedirects(false);
        http.setRequestMethod(method);
        headers.forEach(http::setRequestProperty);
        if (authorization != null) {
            http.setRequestProperty("Authorization", authorization);
        }
        if (body != null) {
            http.setDoOutput(true);
            // Also keeps the JDK from silently sending the request again after a broken connection.
            http.setFixedLengthStreamingMode(body.length);
            try (OutputStream out = http.getOutputStream()) {
                out.write(body);
            }
        }
        if (http.getResponseCode() / 100 != 2) {
            throw new StatusException(http.getResponseCode(), explanation(http));
        }
        return http.getInputStream();
    }

    private static String explanation(HttpURLConnection http) throws IOException {
        try (InputStream in = http.getErrorStream()) {
            String type = String.valueOf(http.getContentType());
            boolean readable = in != null && (type.startsWith("text/plain") || type.startsWith("application/json"));
            return readable ? new String(in.readNBytes(LONGEST_EXPLANATION), UTF_8).strip() : "";
        }
    }
}
