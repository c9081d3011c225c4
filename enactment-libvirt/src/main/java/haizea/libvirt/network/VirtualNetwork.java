package haizea.libvirt.network;

import haizea.config.ini.AddressRange;
import haizea.config.ini.Subnet;
import haizea.formats.io.Xml;
import haizea.formats.text.Words;
import haizea.libvirt.connection.LibvirtCalls;
import haizea.libvirt.connection.Session;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.libvirt.LibvirtException;
import org.w3c.dom.Element;

/** A running libvirt network of one host, as its XML describes it. */
record VirtualNetwork(String name, Element xml) {
    static VirtualNetwork of(Session session, String name) throws LibvirtException, IOException {
        if (!List.of(session.listNetworks()).contains(name)) {
            throw new IOException("its network " + Words.quote(name) + " is not started");
        }
        return new VirtualNetwork(
                name, Xml.parse(session.networkLookupByName(name).getXMLDesc(0)));
    }

    /** Not so with macvtap, passed-through cards or Open vSwitch, where filters do nothing. */
    boolean isLinuxBridge() {
        return Xml.first(xml, "bridge").isPresent()
                && Xml.first(xml, "virtualport").isEmpty()
                && Xml.first(xml, "portgroup", "virtualport").isEmpty();
    }

    boolean hasWayOut() {
        return Xml.first(xml, "forward").isPresent();
    }

    private Stream<Element> ipv4() {
        return Xml.all(xml, "ip").stream()
                .filter(ip -> !ip.getAttribute("family").equals("ipv6"));
    }

    /** The host's own addresses there. */
    List<Subnet> gateways() {
        return ipv4().map(ip -> Subnet.parse(ip.getAttribute("address"))).toList();
    }

    List<Subnet> subnets() {
        return ipv4().map(VirtualNetwork::subnetOf).toList();
    }

    private static Subnet subnetOf(Element ip) {
        long address = Subnet.address(ip.getAttribute("address"));
        if (ip.hasAttribute("netmask")) {
            return Subnet.around(address, Long.bitCount(Subnet.address(ip.getAttribute("netmask"))));
        }
        // Without either, libvirt goes by the address's class.
        int ofClass = address >> 31 == 0 ? 8 : address >> 30 == 2 ? 16 : 24;
        return Subnet.around(
                address, ip.hasAttribute("prefix") ? Integer.parseInt(ip.getAttribute("prefix")) : ofClass);
    }

    /** What its DHCP server hands out. */
    Optional<AddressRange> dhcpRange() {
        return ipv4().flatMap(ip -> Xml.all(ip, "dhcp", "range").stream()
                        .map(range -> new AddressRange(
                                Subnet.address(range.getAttribute("start")),
                                Subnet.address(range.getAttribute("end")),
                                subnetOf(ip).prefix())))
                .findFirst();
    }

    private Map<String, String> reservations() {
        Map<String, String> macs = new HashMap<>();
        ipv4().flatMap(ip -> Xml.all(ip, "dhcp", "host").stream())
                .filter(host -> host.hasAttribute("ip"))
                .forEach(host -> macs.put(host.getAttribute("ip"), host.getAttribute("mac")));
        return macs;
    }

    /** The addresses that its DHCP server has leased to other machines than our VMs, or keeps for them. */
    Set<Long> takenByOthers(Session session) throws LibvirtException, IOException {
        Set<Long> taken = new HashSet<>();
        for (Map<String, String> macs : List.of(reservations(), LibvirtCalls.dhcpLeases(session, name))) {
            macs.forEach((text, mac) -> {
                long address = Subnet.address(text);
                if (!mac.equalsIgnoreCase(NetworkCard.macFor(address))) {
                    taken.add(address);
                }
            });
        }
        return taken;
    }

    /**
     * Has its DHCP server, if it has one, give the address to the VM. An address always has the same MAC, so this can
     * stay.
     */
    void reserve(Session session, long address) throws LibvirtException, IOException {
        String mac = NetworkCard.macFor(address);
        if (dhcpRange().filter(range -> range.subnet().contains(address)).isPresent()
                && !mac.equals(reservations().get(Subnet.format(address)))) {
            LibvirtCalls.addDhcpHost(session, name, "<host mac='" + mac + "' ip='" + Subnet.format(address) + "'/>");
        }
    }
}
