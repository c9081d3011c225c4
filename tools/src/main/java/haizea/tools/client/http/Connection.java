package haizea.tools.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import haizea.config.Console;
import haizea.formats.io.Json;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.HttpEndpoint;
import haizea.formats.xmlrpc.XmlRpcClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLException;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** The server that a command talks to, with the token for it. Every failure comes out as a plain message. */
public final class Connection {
    private static final int PAGE = 1000;

    private final URI server;
    private final HttpEndpoint endpoint;
    private final @Nullable PrintWriter debug;

    public Connection(CommandLine line, Console console) {
        URI written = ClientFlags.server(line);
        // What is left of the path is where a reverse proxy has put the server.
        String subPath = written.getRawPath().replaceFirst("(/RPC2)?/*$", "");
        server = URI.create(written.getScheme().toLowerCase(Locale.ROOT) + "://" + written.getHost()
                + (written.getPort() < 0 ? "" : ":" + written.getPort()) + subPath);
        debug = line.hasOption("debug") ? console.err() : null;
        String authorities = line.getOptionValue("ca-file", System.getenv("HAIZEA_CA_FILE"));
        endpoint = new HttpEndpoint(
                URI.create(server + "/RPC2"),
                Credentials.authorization(server, written.getUserInfo()),
                authorities == null || !server.getScheme().equals("https")
                        ? null
                        : Credentials.trusting(Values.path(authorities)),
                XmlRpcClient.ANSWER_MILLIS);
    }

    @Nullable
    public Object call(String method, Object... parameters) {
        if (debug != null) {
            debug.println("calling " + server + ": " + method + Arrays.toString(parameters));
        }
        try {
            return new XmlRpcClient(endpoint).call(method, parameters);
        } catch (IOException | Fault | IllegalArgumentException e) {
            throw failure(e, false);
        }
    }

    /** Asks the JSON API, whose answers are objects. It waits as long as the server works on it. */
    public Answer ask(String method, String path, @Nullable Map<String, ?> body) {
        try {
            return answer(send(method, path, Map.of(), body));
        } catch (IOException | IllegalArgumentException e) {
            throw failure(e, false);
        }
    }

    public Answer get(String path) {
        return ask("GET", path, null);
    }

    /** Every item of a paged list. */
    public List<Answer> all(String list, Form form) {
        List<Answer> items = new ArrayList<>();
        for (String after = "0"; !after.isEmpty(); ) {
            Answer page = get(list + form.put("after", after).put("limit", PAGE).query());
            items.addAll(page.objects(list));
            after = page.text("next");
        }
        return items;
    }

    /** If the connection breaks it is sent once more, with a key that keeps it from making a second lease. */
    public Answer submit(Map<String, ?> body) {
        Map<String, String> key = Map.of(
                "Idempotency-Key",
                Long.toHexString(System.currentTimeMillis())
                        + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            return answer(send("POST", "leases", key, body));
        } catch (HttpEndpoint.StatusException e) {
            throw failure(e, true);
        } catch (ConnectException | UnknownHostException | SSLException | IllegalArgumentException e) {
            throw failure(e, false);
        } catch (IOException broken) {
            try {
                return answer(send("POST", "leases", key, body));
            } catch (IOException again) {
                throw failure(broken, true);
            }
        }
    }

    public InputStream open(String path, Map<String, String> headers) {
        try {
            return send("GET", path, headers, null);
        } catch (IOException | IllegalArgumentException e) {
            throw failure(e, false);
        }
    }

    private static Answer answer(InputStream body) throws IOException {
        try (body) {
            return new Answer(Json.object(body.readAllBytes()));
        }
    }

    private InputStream send(String method, String path, Map<String, String> headers, @Nullable Map<String, ?> body)
            throws IOException {
        if (debug != null) {
            debug.println(
                    "calling " + server + ": " + method + " " + path + (body == null ? "" : " " + Json.write(body)));
        }
        Map<String, String> all = new HashMap<>(headers);
        all.put("Content-Type", "application/json");
        return new HttpEndpoint(endpoint.uri().resolve("api/v1/" + path), endpoint.authorization(), endpoint.tls(), 0)
                .send(method, all, body == null ? null : Json.write(body).getBytes(UTF_8));
    }

    public ExplainedException failure(Exception cause, boolean mayHaveMadeALease) {
        if (debug != null) {
            cause.printStackTrace(debug);
        }
        String message = Failures.explain(server, cause, mayHaveMadeALease);
        return Failures.isCallersMistake(cause) ? new InputException(message) : new EnvironmentException(message);
    }

    public <T> T call(Class<T> type, String method, Object... parameters) {
        return expect(type, call(method, parameters));
    }

    public <T> T expect(Class<T> type, @Nullable Object value) {
        if (!type.isInstance(value)) {
            throw new EnvironmentException(server + " does not answer as a Haizea server does");
        }
        return type.cast(requireNonNull(value));
    }
}
