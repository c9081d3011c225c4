package haizea.libvirt.host;

import haizea.config.ini.LibvirtHost;
import haizea.core.lease.Capacity;
import haizea.formats.io.Xml;
import haizea.libvirt.connection.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.libvirt.Domain;
import org.libvirt.LibvirtException;
import org.w3c.dom.Element;

/** Hands out one host's PCI devices. */
public final class Devices {
    private final LibvirtHost host;
    private final Set<String> claimedFunctions = new HashSet<>();

    Devices(LibvirtHost host) {
        this.host = host;
    }

    /** Picks devices that no domain has. They are held until {@link #unclaim}, by when the new domain has them. */
    public synchronized List<String> claim(Capacity size, Session session) throws LibvirtException, IOException {
        List<String> chosen = new ArrayList<>();
        if (host.devices().keySet().stream().allMatch(resource -> size.amount(resource) == 0)) {
            return chosen;
        }
        Set<String> taken = new HashSet<>(claimedFunctions);
        for (Domain domain : session.listAllDomains(Session.ACTIVE)) {
            taken.addAll(Devices.pciFunctions(Xml.parse(domain.getXMLDesc(0))));
        }
        for (Map.Entry<String, List<List<String>>> kind : host.devices().entrySet()) {
            List<List<String>> free = kind.getValue().stream()
                    .filter(device -> Collections.disjoint(device, taken))
                    .limit(size.amount(kind.getKey()))
                    .toList();
            if (free.size() < size.amount(kind.getKey())) {
                throw new IOException("too few of its " + kind.getKey() + " devices are free");
            }
            free.forEach(chosen::addAll);
        }
        claimedFunctions.addAll(chosen);
        return chosen;
    }

    public synchronized void unclaim(List<String> functions) {
        functions.forEach(claimedFunctions::remove);
    }

    /** The host's functions that a domain has, as {@code 0000:3b:00.0}. */
    public static List<String> pciFunctions(Element domain) {
        return Stream.concat(
                        Xml.all(domain, "devices", "hostdev", "source", "address").stream(),
                        Xml.all(domain, "devices", "interface", "source", "address").stream())
                .filter(address -> address.hasAttribute("slot"))
                .map(address -> "%04x:%02x:%02x.%x"
                        .formatted(Stream.of("domain", "bus", "slot", "function")
                                .map(part -> Integer.decode(address.getAttribute(part)))
                                .toArray()))
                .toList();
    }
}
