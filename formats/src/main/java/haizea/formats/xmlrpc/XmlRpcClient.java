package haizea.formats.xmlrpc;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.Map;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Calls a server. Thread-safe. */
public final class XmlRpcClient {
    public static final int ANSWER_MILLIS = 120_000;

    private final HttpEndpoint endpoint;

    public XmlRpcClient(HttpEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    public XmlRpcClient(URI uri, @Nullable String authorization, @Nullable SSLSocketFactory tls) {
        this(new HttpEndpoint(uri, authorization, tls, ANSWER_MILLIS));
    }

    /** Returns the result, or throws the server's {@link Fault}. */
    public @Nullable Object call(String method, Object... parameters) throws IOException {
        byte[] body = XmlRpcWriter.call(new Call(method, Arrays.asList(parameters)));
        try (InputStream in = endpoint.send("POST", Map.of("Content-Type", "text/xml"), body)) {
            return XmlRpcReader.response(in);
        }
    }
}
