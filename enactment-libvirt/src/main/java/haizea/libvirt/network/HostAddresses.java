package haizea.libvirt.network;

import haizea.config.ini.Subnet;
import haizea.libvirt.connection.HostFolder;
import haizea.libvirt.connection.Session;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.libvirt.LibvirtException;

/** The IP addresses that machines have. libvirt does not report a host's, so they are read from its kernel. */
public final class HostAddresses {
    private static final String PROC_NET = "/proc/net";
    private static final String IPV4_SETTINGS = "/proc/sys/net/ipv4";
    private static final String PORT_RANGE = "ip_local_port_range";

    /** In the routing table an address has a line, and each of its routes one below that. */
    private static final Pattern OWN =
            Pattern.compile("\\|-- ([\\d.]+)\n(?: +/.*\n)*? +/(\\d+) (?:host LOCAL|link BROADCAST)");

    private HostAddresses() {}

    /** All that the host takes IPv4 packets for, with its subnets' broadcast addresses. */
    static List<Subnet> of(Session session) throws LibvirtException, IOException {
        return inRoutingTable(HostFolder.text(session, PROC_NET, "fib_trie"));
    }

    static List<Subnet> inRoutingTable(String table) {
        return Subnet.merged(
                OWN.matcher(table).results().map(route -> Subnet.parse(route.group(1) + "/" + route.group(2))));
    }

    public static boolean has(Session session, InetAddress address) throws LibvirtException, IOException {
        if (address instanceof Inet4Address) {
            long wanted = Subnet.address(address.getHostAddress());
            return of(session).stream().anyMatch(block -> block.contains(wanted));
        }
        String digits = HexFormat.of().formatHex(address.getAddress());
        return HostFolder.text(session, PROC_NET, "if_inet6").lines().anyMatch(line -> line.startsWith(digits));
    }

    /** The lowest port that the host or this machine connects from. */
    static int firstClientPort(Session session) throws LibvirtException, IOException {
        String there = HostFolder.text(session, IPV4_SETTINGS, PORT_RANGE);
        Path own = Path.of(IPV4_SETTINGS, PORT_RANGE);
        String here = Files.exists(own) ? Files.readAllLines(own).get(0) : there;
        return Math.min(Integer.parseInt(StringUtils.split(there)[0]), Integer.parseInt(StringUtils.split(here)[0]));
    }

    static List<Subnet> ofThisMachine() throws IOException {
        return ipv4(NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses));
    }

    /** None if the name is not known here, as with an alias that only SSH has. */
    static List<Subnet> named(String name) {
        try {
            return ipv4(Stream.of(InetAddress.getAllByName(name)));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    private static List<Subnet> ipv4(Stream<InetAddress> addresses) {
        return Subnet.merged(addresses
                .filter(Inet4Address.class::isInstance)
                .map(address -> Subnet.parse(address.getHostAddress())));
    }
}
