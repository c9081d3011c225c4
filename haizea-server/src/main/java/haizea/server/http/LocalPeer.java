package haizea.server.http;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The other end of a loopback connection, as Linux lists it in {@code /proc/net}. */
public final class LocalPeer {
    private static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final int UID_COLUMN = 7;
    private static final int INODE_COLUMN = 9;

    private final Channel channel;
    private @Nullable Boolean isService;

    LocalPeer(Channel channel) {
        this.channel = channel;
    }

    /** Whether another system account, such as www-data, has it. False where the system does not say. */
    public boolean mayBeAService() {
        if (isService == null) {
            try {
                isService = findsNoPerson();
                if (isService) {
                    // A row can be missed while others come and go.
                    isService = findsNoPerson();
                }
            } catch (IOException e) {
                isService = false;
            }
        }
        return isService;
    }

    /** A socket that its process has closed has no owner any more, so it cannot pass for a person's. */
    private boolean findsNoPerson() throws IOException {
        String clientPort = ":%04X".formatted(((InetSocketAddress) channel.remoteAddress()).getPort());
        String serverPort = ":%04X".formatted(((InetSocketAddress) channel.localAddress()).getPort());
        int rows = 0;
        for (Path table : TABLES) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] row = SPACES.split(line.strip(), -1);
                rows += row[0].endsWith(":") ? 1 : 0;
                if (row[1].endsWith(clientPort) && row[2].endsWith(serverPort) && !row[INODE_COLUMN].equals("0")) {
                    return isOtherSystemAccount(Long.parseLong(row[UID_COLUMN]));
                }
            }
        }
        return rows > 0;
    }

    /** The ids below people's, and those from systemd's dynamic users up to nobody. */
    private static boolean isOtherSystemAccount(long uid) throws IOException {
        boolean isSystems = (uid > 0 && uid < 1000) || (uid >= 61_184 && uid <= 65_534);
        return isSystems && uid != (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    }
}
