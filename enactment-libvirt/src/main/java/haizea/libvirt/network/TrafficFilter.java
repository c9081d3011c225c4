package haizea.libvirt.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.ini.Subnet;
import haizea.formats.io.Xml;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/**
 * The libvirt network filter for one lease's VMs on one host. "Out" is from the VM. Frames are judged one by one, with
 * ebtables, so that connections survive a move. Those that pass are judged again with iptables, which can tell a reply
 * from a request. libvirt unhooks iptables for a moment whenever it applies a filter, so ebtables does all that it can.
 */
final class TrafficFilter {
    private static final String ACCEPT = "accept";
    private static final String DROP = "drop";
    private static final String OUT = "out";
    private static final String IN = "in";

    private static final Subnet EVERYTHING = new Subnet(0, 0);

    /** A host takes packets for these as its own: "this network", multicast and broadcast. */
    private static final List<Subnet> ANY_HOST = List.of(Subnet.parse("0.0.0.0/8"), Subnet.parse("224.0.0.0/3"));

    /**
     * The addresses that the rules are about.
     *
     * @param peers of the lease's own VMs
     * @param vms that any VM may have
     * @param gateway if it is among those
     * @param guarded that a VM may only answer, and ask for DHCP and DNS
     * @param firstClientPort the lowest that those connect from
     * @param serverPort 0 if it is not known
     */
    record Zones(
            List<Subnet> peers,
            List<Subnet> vms,
            List<Subnet> gateway,
            List<Subnet> guarded,
            int firstClientPort,
            List<Subnet> server,
            int serverPort) {
        List<Subnet> guardedOrAnyHost() {
            return Subnet.merged(Stream.concat(guarded.stream(), ANY_HOST.stream()));
        }
    }

    private final Element filter;
    private int priority;

    private TrafficFilter(String name) throws IOException {
        filter = Xml.parse("<filter chain='root'/>");
        filter.setAttribute("name", name);
        // A filter can be replaced only by one with the same UUID.
        Xml.add(filter, "uuid")
                .setTextContent(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString());
    }

    static String xml(String name, Zones zones) throws IOException {
        TrafficFilter rules = new TrafficFilter(name);
        rules.dropForgedFrames();
        rules.judgeFramesOut(zones);
        rules.judgeFramesIn(zones);
        rules.judgePackets(zones);
        return Xml.write(rules.filter);
    }

    private void dropForgedFrames() {
        add(DROP, OUT, "mac", "match", "no", "srcmacaddr", "$MAC");
        add(DROP, OUT, "arp", "match", "no", "arpsrcmacaddr", "$MAC");
        add(DROP, OUT, "arp", "match", "no", "arpsrcipaddr", "$IP");
        // What a DHCP server or relay would send.
        add(DROP, OUT, "ip", "protocol", "udp", "srcportstart", "67");
        add(DROP, OUT, "ip", "protocol", "udp", "dstportstart", "68");
        for (String source : List.of("0.0.0.0", "$IP")) {
            add(
                    ACCEPT,
                    OUT,
                    "ip",
                    "srcipaddr",
                    source,
                    "dstipaddr",
                    "255.255.255.255",
                    "protocol",
                    "udp",
                    "dstportstart",
                    "67");
        }
        add(DROP, OUT, "ip", "match", "no", "srcipaddr", "$IP");
    }

    /** The last rule drops IPv6, VLAN tags and the switches' own protocols. */
    private void judgeFramesOut(Zones zones) {
        add(ACCEPT, OUT, "arp");
        // QEMU sends this to tell the switches where a VM has moved.
        add(ACCEPT, OUT, "rarp", "opcode", "Request_Reverse");
        add(DROP, OUT, "mac", "dstmacaddr", "ff:ff:ff:ff:ff:ff");
        addEach(ACCEPT, OUT, "ip", "dst", zones.peers);
        if (zones.serverPort != 0) {
            addEach(
                    DROP,
                    OUT,
                    "ip",
                    "dst",
                    zones.server,
                    "protocol",
                    "tcp",
                    "dstportstart",
                    Integer.toString(zones.serverPort));
        }
        acceptHarmless(zones.gateway, zones.firstClientPort);
        addEach(DROP, OUT, "ip", "dst", zones.vms);
        acceptHarmless(List.of(EVERYTHING), zones.firstClientPort);
        addEach(DROP, OUT, "ip", "dst", zones.guardedOrAnyHost());
        add(ACCEPT, OUT, "ip");
        add(DROP, OUT, "mac");
    }

    /** DNS, DHCP, and what may be a reply to a ping or a connection. */
    private void acceptHarmless(List<Subnet> to, int firstClientPort) {
        addEach(
                ACCEPT,
                OUT,
                "ip",
                "dst",
                to,
                "protocol",
                "tcp",
                "dstportstart",
                Integer.toString(firstClientPort),
                "dstportend",
                "65535");
        addEach(ACCEPT, OUT, "ip", "dst", to, "protocol", "tcp", "dstportstart", "53");
        addEach(ACCEPT, OUT, "ip", "dst", to, "protocol", "udp", "dstportstart", "53");
        addEach(ACCEPT, OUT, "ip", "dst", to, "protocol", "udp", "dstportstart", "67");
        addEach(ACCEPT, OUT, "ip", "dst", to, "protocol", "icmp");
    }

    private void judgeFramesIn(Zones zones) {

        addFrom(ACCEPT, zones.peers);
        addFrom(DROP, List.of(EVERYTHING));
        add(ACCEPT, IN, "ip", "protocol", "udp", "dstportstart", "68");
        // A bridge floods the frames for a machine that it has not heard from.
        add(DROP, IN, "ip", "match", "no", "dstipaddr", "$IP");
        addEach(ACCEPT, IN, "ip", "src", zones.peers);
        addEach(ACCEPT, IN, "ip", "src", zones.gateway);
        addEach(DROP, IN, "ip", "src", zones.vms);
        add(ACCEPT, IN, "arp");
        add(ACCEPT, IN, "ip");
        add(DROP, IN, "mac");
    }

    /** Without a state, libvirt would mirror a rule for the other direction. NONE stands for any. */
    private void judgePackets(Zones zones) {
        add(ACCEPT, OUT, "tcp", "state", "NONE", "flags", "ACK/ACK");
        add(ACCEPT, OUT, "tcp", "state", "NONE", "dstportstart", "53");
        add(ACCEPT, OUT, "udp", "state", "NONE");
        add(ACCEPT, OUT, "icmp", "state", "ESTABLISHED,RELATED");
        addEach(ACCEPT, OUT, "all", "dst", zones.peers, "state", "NONE");
        addEach(DROP, OUT, "all", "dst", zones.guarded, "state", "NONE");
        // For a host whose firewall drops what is forwarded.
        add(ACCEPT, IN, "all", "state", "NONE");
    }

    /** For the frames of the VMs that have these addresses. */
    private void addFrom(String action, List<Subnet> blocks) {
        priority++;
        for (Subnet block : blocks) {
            rule(
                    action,
                    IN,
                    "mac",
                    "srcmacaddr",
                    NetworkCard.macFor(block.first()),
                    "srcmacmask",
                    NetworkCard.macMask(block));
        }
    }

    /** The rules share a priority, since libvirt has only a thousand. */
    private void addEach(
            String action, String direction, String protocol, String end, List<Subnet> blocks, String... attributes) {
        priority++;
        for (Subnet block : blocks) {
            Element match = rule(action, direction, protocol, attributes);
            match.setAttribute(end + "ipaddr", Subnet.format(block.first()));
            match.setAttribute(end + "ipmask", Integer.toString(block.prefix()));
        }
    }

    private void add(String action, String direction, String protocol, String... attributes) {
        priority++;
        rule(action, direction, protocol, attributes);
    }

    private Element rule(String action, String direction, String protocol, String... attributes) {
        return Xml.add(
                Xml.add(
                        filter,
                        "rule",
                        "action",
                        action,
                        "direction",
                        direction,
                        "priority",
                        Integer.toString(priority)),
                protocol,
                attributes);
    }
}
