package haizea.xmlrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Arrays;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Calls a server over HTTP or HTTPS. A call is sent once: it is never repeated or redirected. Thread-safe. */
public final class XmlRpcClient {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int ANSWER_MILLIS = 120_000;
    private static final int LONGEST_EXPLANATION = 300;

    private final URI endpoint;
    private final @Nullable String authorization;
    private final @Nullable SSLSocketFactory tls;

    /** The server answered, but not with XML-RPC. */
    public static final class HttpStatusException extends IOException {
        private static final long serialVersionUID = 1;

        private final int status;

        HttpStatusException(int status, String explanation) {
            super("HTTP " + status + (explanation.isEmpty() ? "" : ": " + explanation));
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    /** Without {@code tls}, the JDK's trusted certificates apply. */
    public XmlRpcClient(URI endpoint, @Nullable String authorization, @Nullable SSLSocketFactory tls) {
        this.endpoint = endpoint;
        this.authorization = authorization;
        this.tls = tls;
    }

    /** Returns the result, or throws the server's {@link Fault}. */
    public @Nullable Object call(String method, Object... parameters) throws IOException {
        byte[] body = XmlRpcWriter.call(new Call(method, Arrays.asList(parameters)));
        HttpURLConnection http = (HttpURLConnection) endpoint.toURL().openConnection(Proxy.NO_PROXY);
        if (tls != null && http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(tls);
        }
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setReadTimeout(ANSWER_MILLIS);
        http.setInstanceFollowRedirects(false);
        http.setDoOutput(true);
        // Also keeps the JDK from silently sending the request again after a broken connection.
        http.setFixedLengthStreamingMode(body.length);
        http.setRequestProperty("Content-Type", "text/xml");
        if (authorization != null) {
            http.setRequestProperty("Authorization", authorization);
        }
        try (OutputStream out = http.getOutputStream()) {
            out.write(body);
        }
        if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
            throw new HttpStatusException(http.getResponseCode(), explanation(http));
        }
        try (InputStream in = http.getInputStream()) {
            return XmlRpcReader.response(in);
        }
    }

    private static String explanation(HttpURLConnection http) throws IOException {
        try (InputStream in = http.getErrorStream()) {
            boolean plain = in != null && String.valueOf(http.getContentType()).startsWith("text/plain");
            return plain ? new String(in.readNBytes(LONGEST_EXPLANATION), UTF_8).strip() : "";
        }
    }
}
