package haizea.libvirt;

import haizea.config.ini.LibvirtHost;
import haizea.core.lease.Capacity;
import haizea.formats.io.Xml;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.libvirt.Domain;
import org.libvirt.LibvirtException;

/** Hands out one host's PCI devices. */
final class Devices {
    private final LibvirtHost host;
    private final Set<String> claimedFunctions = new HashSet<>();

    Devices(LibvirtHost host) {
        this.host = host;
    }

    /** Picks devices that no domain has. They are held until {@link #unclaim}, by when the new domain has them. */
    synchronized List<String> claim(Capacity size, Session session) throws LibvirtException, IOException {
        List<String> chosen = new ArrayList<>();
        if (host.devices().keySet().stream().allMatch(resource -> size.amount(resource) == 0)) {
            return chosen;
        }
        Set<String> taken = new HashSet<>(claimedFunctions);
        for (Domain domain : session.listAllDomains(HostSurvey.ACTIVE)) {
            taken.addAll(DomainXml.pciFunctions(Xml.parse(domain.getXMLDesc(0))));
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

    synchronized void unclaim(List<String> functions) {
        functions.forEach(claimedFunctions::remove);
    }
}
