package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;
import haizea.core.lease.Nodes;
import java.nio.file.Path;

/** The options of {@code [server]}. */
public final class ServerOptions {
    static final Section SECTION = new Section("server");

    public static final Option<String> BIND = SECTION.declare(
            "bind", Type.TEXT, "127.0.0.1", "The address to listen on. Any but loopback needs TLS and tokens.");
    public static final Option<Long> SERVER_PORT =
            SECTION.declare("port", Type.whole(0, 65_535), "42493", "The port to listen on; 0 takes any free one.");
    public static final Option<Path> TLS_CERTIFICATE =
            SECTION.declare("tls-certificate", Type.PATH, null, "The certificate chain, as PEM.");
    public static final Option<Path> TLS_KEY =
            SECTION.declare("tls-key", Type.PATH, null, "Its private key, as unencrypted PKCS#8 PEM.");
    public static final Option<String> HOST_NAMES = SECTION.declare(
            "host-names",
            Type.TEXT,
            null,
            "Names that clients without a token may call the server by, besides `localhost` and the certificate's.");
    public static final Option<Path> TOKEN_FILE = SECTION.declare(
            "token-file",
            Type.PATH,
            "~/.haizea/tokens",
            "The hashed tokens. With real hosts, or once it has existed, every request needs one.");
    public static final Option<Path> PID_FILE =
            SECTION.declare("pid-file", Type.PATH, "~/.haizea/haizea.pid", "Where the daemon writes its process id.");
    public static final Option<Long> MAX_CONNECTIONS = SECTION.declare(
            "max-connections", Type.whole(1, 100_000), "512", "Open connections, and so also requests in progress.");
    public static final Option<Long> MAX_LEASES =
            SECTION.declare("max-leases", Type.whole(1, 100_000_000), "500000", "Unfinished leases.");
    public static final Option<Long> MAX_VMS =
            SECTION.declare("max-vms-per-lease", Type.whole(1, Nodes.MAX_COUNT), "10000", "VMs in one lease.");
    public static final Option<Long> REQUEST_TIMEOUT = SECTION.declare(
            "request-timeout",
            Type.whole(1, 3600),
            "30",
            "Seconds for a client to send a whole request, or to take the next part of an answer.");
    public static final Option<Long> JOURNAL_SIZE = SECTION.declare(
            "journal-size", Type.whole(1, 1_000_000), "8192", "KB of journal after which a checkpoint is written.");

    private ServerOptions() {}
}
