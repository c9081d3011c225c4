package haizea.tools.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.Json;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.HttpEndpoint;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import javax.net.ssl.SSLException;

/** Says why a call to the server failed, and what to do about it. */
final class Failures {
    private Failures() {}

    static boolean isCallersMistake(Exception failure) {
        if (failure instanceof HttpEndpoint.StatusException http) {
            return http.status() < HttpURLConnection.HTTP_INTERNAL_ERROR;
        }
        return failure instanceof Fault fault
                ? fault.code() < HttpURLConnection.HTTP_INTERNAL_ERROR
                : !(failure instanceof IOException);
    }

    static String explain(URI server, Exception failure, boolean mayHaveMadeALease) {
        if (failure instanceof ConnectException || failure instanceof UnknownHostException) {
            return "no server answers at " + server + "; start one with 'haizea', or name it with --server";
        }
        if (failure instanceof HttpEndpoint.StatusException http) {
            if (http.status() == HttpURLConnection.HTTP_BAD_GATEWAY
                    || http.status() == HttpURLConnection.HTTP_GATEWAY_TIMEOUT) {
                return "the proxy at " + server + " gets no answer from the server"
                        + (mayHaveMadeALease ? "; the lease may exist, so look with haizea-list-leases" : "");
            }
            if (http.status() != HttpURLConnection.HTTP_UNAUTHORIZED
                    && http.explanation().endsWith("}")
                    && http.explanation().startsWith("{\"error\":")) {
                return new Answer(Json.object(http.explanation().getBytes(UTF_8))).text("error");
            }
            return server
                    + (http.status() == HttpURLConnection.HTTP_UNAUTHORIZED
                            ? " needs a valid token; put yours in ~/.haizea/token or $HAIZEA_TOKEN"
                            : " answered " + http.getMessage());
        }
        if (failure instanceof SSLException) {
            boolean untrusted = String.valueOf(failure.getMessage()).contains("PKIX");
            return "no secure connection to " + server + ": "
                    + (untrusted
                            ? "its certificate is not trusted; name its authority with --ca-file"
                            : failure.getMessage());
        }
        if (failure instanceof IOException) {
            return "the connection to " + server + " broke (" + failure.getMessage() + ")"
                    + (mayHaveMadeALease ? "; the lease may exist, so look with haizea-list-leases" : "");
        }
        return String.valueOf(failure.getMessage());
    }
}
