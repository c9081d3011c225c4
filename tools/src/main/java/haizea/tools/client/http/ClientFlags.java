package haizea.tools.client.http;

import static java.util.Objects.requireNonNullElse;

import haizea.formats.text.InputException;
import haizea.tools.cli.Flags;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;

/** The flags that name a server, and a lease on it. */
public final class ClientFlags {
    private static final String DEFAULT_SERVER = "http://localhost:42493";

    private ClientFlags() {}

    public static Flags common() {
        return new Flags()
                .value("s", "server", "URI", "The server. Default: $HAIZEA_SERVER, or " + DEFAULT_SERVER + ".")
                .value(
                        null,
                        "ca-file",
                        "FILE",
                        "The PEM certificates to trust for https. Default: $HAIZEA_CA_FILE, or the JDK's.")
                .toggle(null, "json", "Print JSON.")
                .toggle("D", "debug", "Show each call, and the details of a failure.");
    }

    public static Flags forLease() {
        return common().value("l", "lease", "ID", "The lease.");
    }

    public static long leaseId(CommandLine line) {
        return Flags.whole(line, "lease", null, 0, Integer.MAX_VALUE);
    }

    public static String leasePath(CommandLine line) {
        return "leases/" + leaseId(line);
    }

    /** As it was written, so with any token. */
    static URI server(CommandLine line) {
        return uri(line.getOptionValue("server", requireNonNullElse(System.getenv("HAIZEA_SERVER"), DEFAULT_SERVER)));
    }

    /** The text is not quoted in the error, because it may hold a token. */
    private static URI uri(String text) {
        String expected = "the server must be given as http://HOST:PORT or https://HOST:PORT";
        try {
            URI uri = new URI(text.contains("://") ? text : "http://" + text);
            if (uri.getHost() == null
                    || !List.of("http", "https").contains(uri.getScheme().toLowerCase(Locale.ROOT))) {
                throw new InputException(expected);
            }
            return uri;
        } catch (URISyntaxException e) {
            throw new InputException(expected);
        }
    }
}
