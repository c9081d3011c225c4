package haizea.libvirt.network;

import haizea.config.ini.Subnet;
import haizea.formats.io.Xml;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.UUID;
import org.w3c.dom.Element;

/**
 * A VM's first {@code <interface>}. Its MAC address holds the IP address that it was given, so any host can tell that.
 */
public final class NetworkCard {
    /** Local and unicast. */
    private static final String MAC_PREFIX = "56:48:";

    private NetworkCard() {}

    /**
     * Until it has an IP address, its MAC address follows from the domain's UUID, so a VM that boots again keeps it.
     */
    public static void add(Element devices, NetworkSettings settings, UUID uuid) {
        if (settings.kind() == NetworkSettings.Kind.NONE
                || Xml.first(devices, "interface").isPresent()) {
            return;
        }
        String type = settings.hasAddresses() ? settings.kind().name().toLowerCase(Locale.ROOT) : "user";
        Element card = Xml.add(devices, "interface", "type", type);
        Xml.add(card, "mac", "address", "52:" + hex(uuid.getLeastSignificantBits(), 5));
        if (settings.hasAddresses()) {
            Xml.add(card, "source", type, settings.source());
        }
        Xml.add(card, "model", "type", "virtio");
    }

    public static String macFor(long address) {
        return MAC_PREFIX + hex(address, 4);
    }

    /** The mask for the MAC addresses of a block of IP addresses. */
    static String macMask(Subnet block) {
        return hex(-1L << (Subnet.BITS - block.prefix()), 6);
    }

    private static String hex(long number, int lowBytes) {
        return HexFormat.ofDelimiter(":")
                .formatHex(ByteBuffer.allocate(Long.BYTES).putLong(number).array(), Long.BYTES - lowBytes, Long.BYTES);
    }

    public static void setAddress(Element domain, long address) {
        Xml.replace(of(domain), "mac", "address", macFor(address));
    }

    /** Empty for a VM that gets its address by itself. */
    public static OptionalLong addressOf(Element domain) {
        String mac = Xml.first(domain, "devices", "interface")
                .flatMap(card -> Xml.first(card, "mac"))
                .map(element -> element.getAttribute("address"))
                .orElse("");
        return mac.startsWith(MAC_PREFIX)
                ? OptionalLong.of(
                        Long.parseLong(mac.substring(MAC_PREFIX.length()).replace(":", ""), 16))
                : OptionalLong.empty();
    }

    static void setFilter(Element domain, String filter, long address) {
        Xml.add(
                Xml.replace(of(domain), "filterref", "filter", filter),
                "parameter",
                "name",
                "IP",
                "value",
                Subnet.format(address));
    }

    static void removeFilter(Element domain, String filter) {
        Element card = of(domain);
        Xml.all(card, "filterref").stream()
                .filter(used -> used.getAttribute("filter").equals(filter))
                .forEach(card::removeChild);
    }

    private static Element of(Element domain) {
        return Xml.first(domain, "devices", "interface").orElseThrow();
    }
}
