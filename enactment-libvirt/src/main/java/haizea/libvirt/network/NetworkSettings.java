package haizea.libvirt.network;

import haizea.config.ini.AddressRange;
import haizea.config.ini.Option;
import haizea.config.ini.Subnet;
import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.config.options.ServerOptions;
import haizea.formats.io.Xml;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/**
 * How VMs are connected, by the options and the domain template's first network card.
 *
 * @param source the name of the libvirt network or of the bridge
 */
public record NetworkSettings(
        Kind kind,
        String source,
        boolean isolates,
        @Nullable Lan lan,
        List<Subnet> protectedAddresses,
        int serverPort) {
    private static final String OR_OFF = "; or set isolation: off, which lets VMs reach each other and the hosts";

    public enum Kind {
        NONE,
        NETWORK,
        BRIDGE,
        /** Such as QEMU's user networking, which libvirt cannot filter. */
        OTHER
    }

    /** The addresses that the operator has set aside, and what a guest needs to use one. */
    public record Lan(AddressRange range, long gateway, List<Long> nameServers) {}

    public static NetworkSettings of(Configuration config, Element template) {
        List<Element> cards = Xml.all(template, "devices", "interface");
        String network = config.get(LibvirtOptions.NETWORK);
        Kind kind = cards.isEmpty() ? kindOf(network) : kindOf(cards.get(0));
        String source = cards.isEmpty()
                ? network.substring(kind == Kind.BRIDGE ? network.indexOf(':') + 1 : 0)
                        .strip()
                : Xml.first(cards.get(0), "source")
                        .map(element -> element.getAttribute(cards.get(0).getAttribute("type")))
                        .orElse("");
        NetworkSettings settings = new NetworkSettings(
                kind,
                source,
                kind != Kind.NONE && config.get(LibvirtOptions.ISOLATION),
                lan(config),
                config.find(LibvirtOptions.PROTECTED_ADDRESSES).orElse(List.of()),
                config.get(ServerOptions.SERVER_PORT).intValue());
        if (settings.lan != null && !settings.hasAddresses()) {
            throw config.problem(
                    LibvirtOptions.ADDRESSES, "addresses are only for VMs on a bridge or a libvirt network");
        }
        if (settings.isolates) {
            settings.requireEnforceable(config, cards);
        }
        return settings;
    }

    private static Kind kindOf(String network) {
        return switch (network.toLowerCase(Locale.ROOT)) {
            case "none" -> Kind.NONE;
            case "user" -> Kind.OTHER;
            default -> network.toLowerCase(Locale.ROOT).startsWith("bridge:") ? Kind.BRIDGE : Kind.NETWORK;
        };
    }

    private static Kind kindOf(Element card) {
        return switch (card.getAttribute("type")) {
            case "network" -> Kind.NETWORK;
            case "bridge" -> Kind.BRIDGE;
            default -> Kind.OTHER;
        };
    }

    private static @Nullable Lan lan(Configuration config) {
        AddressRange range = config.find(LibvirtOptions.ADDRESSES).orElse(null);
        if (range == null) {
            for (Option<?> option : List.of(LibvirtOptions.GATEWAY, LibvirtOptions.NAME_SERVERS)) {
                if (config.isGiven(option)) {
                    throw config.problem(option, option.name() + " has no effect without addresses");
                }
            }
            return null;
        }
        long gateway = config.find(LibvirtOptions.GATEWAY)
                .orElseThrow(() -> config.problem(
                        LibvirtOptions.ADDRESSES, "addresses needs gateway, the router of " + range.subnet()));
        if (!range.subnet().contains(gateway) || range.contains(gateway)) {
            throw config.problem(
                    LibvirtOptions.GATEWAY,
                    "gateway " + Subnet.format(gateway) + " must be in " + range.subnet()
                            + ", and not among addresses");
        }
        return new Lan(range, gateway, config.find(LibvirtOptions.NAME_SERVERS).orElse(List.of(gateway)));
    }

    private void requireEnforceable(Configuration config, List<Element> cards) {
        Option<?> origin = cards.isEmpty() ? LibvirtOptions.NETWORK : LibvirtOptions.DOMAIN_TEMPLATE;
        if (kind == Kind.OTHER
                || cards.stream()
                        .anyMatch(card -> Xml.first(card, "virtualport").isPresent())) {
            throw config.problem(
                    origin, "VMs can be isolated only on a Linux bridge or a libvirt network; use one" + OR_OFF);
        }
        if (cards.size() > 1
                || cards.stream().anyMatch(card -> Xml.first(card, "filterref").isPresent())) {
            throw config.problem(
                    origin,
                    "an isolated VM has one <interface>, with no <filterref> but ours;"
                            + " remove the others from the domain template" + OR_OFF);
        }
        if (kind == Kind.BRIDGE && lan == null) {
            throw config.problem(
                    origin,
                    "VMs on bridge " + source
                            + " need addresses that no DHCP server hands out; add, for example,"
                            + " addresses: 192.0.2.100-192.0.2.199/24 and gateway: 192.0.2.1"
                            + OR_OFF);
        }
    }

    /** Whether VMs are on a network where they can be given addresses. */
    public boolean hasAddresses() {
        return kind == Kind.NETWORK || kind == Kind.BRIDGE;
    }
}
