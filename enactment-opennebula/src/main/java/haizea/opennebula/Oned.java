package haizea.opennebula;

import haizea.config.options.Configuration;
import haizea.config.options.OpenNebulaOptions;
import haizea.formats.io.InputFiles;
import haizea.formats.io.Xml;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.HttpEndpoint;
import haizea.formats.xmlrpc.XmlRpcClient;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** Calls OpenNebula's daemon. The secret is in no message that leaves here. Thread-safe. */
final class Oned {
    static final int BAD_CREDENTIALS = 256;
    static final int NO_SUCH_OBJECT = 1024;

    private static final int ANSWER_MILLIS = 60_000;
    private static final int MOST_SECRET_CHARACTERS = 100_000;

    /** The daemon answered, and said no. */
    static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        final int code;

        Refused(int code, String message) {
            super(message);
            this.code = code;
        }
    }

    private final URI endpoint;
    private final XmlRpcClient client;
    private final String authVariable;
    private volatile String session;

    Oned(Configuration config, Map<String, String> environment) {
        endpoint = endpoint(config, environment.getOrDefault("ONE_XMLRPC", "").strip());
        client = new XmlRpcClient(new HttpEndpoint(endpoint, null, null, ANSWER_MILLIS));
        authVariable = environment.getOrDefault("ONE_AUTH", "").strip();
        session = readSession();
    }

    private static URI endpoint(Configuration config, String variable) {
        String host = config.find(OpenNebulaOptions.HOST).orElse(variable.isEmpty() ? "localhost" : variable);
        try {
            URI uri = host.contains("://")
                    ? new URI(host)
                    : new URI(
                            "http",
                            null,
                            host,
                            config.get(OpenNebulaOptions.PORT).intValue(),
                            "/RPC2",
                            null,
                            null);
            if (uri.getHost() == null
                    || uri.getUserInfo() != null
                    || !uri.getScheme().matches("(?i)https?")) {
                throw new URISyntaxException("", "not an endpoint");
            }
            return uri.getPath().isEmpty() ? uri.resolve("/RPC2") : uri;
        } catch (URISyntaxException e) {
            // The text is not quoted, since a password may have been put in it.
            throw config.problem(
                    OpenNebulaOptions.HOST,
                    (config.isGiven(OpenNebulaOptions.HOST) ? "host" : "ONE_XMLRPC")
                            + " must be a host's name, or a URL such as http://localhost:2633/RPC2");
        }
    }

    /** The variable names a file. For Haizea it held the credentials themselves, so it is never quoted with a colon. */
    private String readSession() {
        Path file = Values.path(authVariable.isEmpty() ? "~/.one/one_auth" : authVariable);
        if (authVariable.contains(":") && !Files.exists(file)) {
            return authVariable;
        }
        if (!Files.exists(file)) {
            throw new ConfigurationException(
                    file + ": no such file; put USER:PASSWORD for OpenNebula there, or name another file in ONE_AUTH");
        }
        String line = InputFiles.wholeText(file, "credentials", MOST_SECRET_CHARACTERS)
                .strip()
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        if (line.indexOf(':') < 1) {
            throw new ConfigurationException(file + ": expected USER:PASSWORD or USER:TOKEN");
        }
        return line;
    }

    URI endpoint() {
        return endpoint;
    }

    String user() {
        return session.substring(0, session.indexOf(':'));
    }

    /** The method is given without {@code one.}, and the parameters without the credentials. */
    Object call(String method, Object... parameters) throws IOException {
        String used = session;
        try {
            return result(
                    client.call(
                            "one." + method,
                            Stream.concat(Stream.of(used), Stream.of(parameters))
                                    .toArray()),
                    used);
        } catch (Refused e) {
            if (e.code == BAD_CREDENTIALS) {
                renewSession();
            }
            throw e;
        } catch (Fault e) {
            throw new Refused(e.code(), withoutSecret("one." + method + ": " + e.getMessage(), used));
        } catch (IOException e) {
            throw new IOException(withoutSecret(
                    endpoint
                            + (e instanceof ConnectException || e instanceof UnknownHostException
                                    ? " does not answer"
                                    : ": " + ExplainedException.describe(e)),
                    used));
        }
    }

    /** A login token may have been replaced in its file. */
    private void renewSession() throws IOException {
        try {
            session = readSession();
        } catch (ExplainedException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    Element document(String method, Object... parameters) throws IOException {
        return Xml.parse(String.valueOf(call(method, parameters)));
    }

    /** Empty if the daemon lacks the method or denies it. */
    Optional<Element> optionalDocument(String method, Object... parameters) throws IOException {
        try {
            return Optional.of(document(method, parameters));
        } catch (Refused e) {
            return Optional.empty();
        }
    }

    private Object result(@Nullable Object answer, String used) throws IOException {
        if (!(answer instanceof List<?> values)
                || values.size() < 3
                || !(values.get(0) instanceof Boolean succeeded)
                || values.get(1) == null) {
            throw new IOException("it does not answer as OpenNebula does");
        }
        if (!succeeded) {
            throw new Refused(
                    values.get(2) instanceof Long code ? code.intValue() : 0,
                    withoutSecret(String.valueOf(values.get(1)), used));
        }
        return values.get(1);
    }

    private static String withoutSecret(String message, String session) {
        String secret = session.substring(session.indexOf(':') + 1);
        return Words.oneLine(secret.isEmpty() ? message : message.replace(secret, "..."));
    }
}
