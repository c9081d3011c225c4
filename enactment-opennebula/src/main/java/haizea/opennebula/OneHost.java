package haizea.opennebula;

import static haizea.opennebula.Numbers.amount;
import static haizea.opennebula.Numbers.number;

import haizea.core.lease.Capacity;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.spi.Survey;
import haizea.formats.io.Xml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.w3c.dom.Element;

/**
 * What is needed of a {@code <HOST>}.
 *
 * @param used by all the VMs that are charged to it
 * @param facts what requirements may ask about, by name
 */
record OneHost(
        int id,
        String name,
        int state,
        Capacity capacity,
        Capacity used,
        Set<Integer> vms,
        Map<String, List<String>> facts) {
    /** These are in a host's own document, and not in the pool. */
    static final Pattern MEASURED = Pattern.compile("(?i)(FREE|USED)_(CPU|MEMORY)|NET[RT]X");

    private static final int MONITORED = 2;
    private static final int ERROR = 3;
    private static final int DISABLED = 4;
    private static final int OFFLINE = 8;

    static OneHost of(Element host, Map<String, Element> clusters) {
        Element share = Xml.first(host, "HOST_SHARE").orElse(host);
        List<String> vms = Xml.all(host, "VMS", "ID").stream()
                .map(id -> id.getTextContent().strip())
                .toList();
        Map<String, List<String>> facts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        facts.put(Requirement.CURRENT_VMS, vms);
        // In the order in which OpenNebula looks for a name.
        Stream.of(
                        Xml.all(host, "TEMPLATE"),
                        List.of(share),
                        Xml.all(host, "MONITORING", "*"),
                        List.of(host),
                        Stream.ofNullable(clusters.get(Xml.text(host, "CLUSTER_ID")))
                                .flatMap(cluster -> Xml.all(cluster, "TEMPLATE").stream())
                                .toList())
                .flatMap(List::stream)
                .forEach(parent -> leaves(parent, "", new HashMap<>()).forEach(facts::putIfAbsent));
        return new OneHost(
                (int) number(host, -1, "ID"),
                Xml.text(host, "NAME"),
                (int) number(host, 0, "STATE"),
                Capacity.of(amount(number(share, 0, "MAX_CPU")), amount(number(share, 0, "MAX_MEM") / 1024)),
                Capacity.of(
                        amount(number(share, 0, "CPU_USAGE")), amount(Math.ceil(number(share, 0, "MEM_USAGE") / 1024))),
                vms.stream().map(id -> NumberUtils.toInt(id, -1)).collect(Collectors.toSet()),
                facts);
    }

    private static Map<String, List<String>> leaves(Element parent, String path, Map<String, List<String>> found) {
        for (Element child : Xml.all(parent, "*")) {
            if (Xml.all(child, "*").isEmpty()) {
                found.computeIfAbsent(path + child.getTagName(), name -> new ArrayList<>())
                        .add(child.getTextContent().strip());
            } else {
                leaves(child, path + child.getTagName() + "/", found);
            }
        }
        return found;
    }

    /** OpenNebula would deploy on a disabled host if told to. */
    Survey.Host report(Map<String, Capacity> leased) {
        Capacity foreign = used;
        for (int vm : vms) {
            foreign = foreign.less(leased.getOrDefault(Integer.toString(vm), Capacity.NOTHING));
        }
        return new Survey.Host(
                name,
                state == MONITORED
                        ? HostCondition.Status.OPEN
                        : state == ERROR ? HostCondition.Status.UNREACHABLE : HostCondition.Status.CLOSED,
                capacity,
                foreign,
                false,
                switch (state) {
                    case MONITORED -> "";
                    case ERROR -> "OpenNebula cannot monitor it";
                    case DISABLED -> "it is disabled";
                    case OFFLINE -> "it is offline";
                    default -> "OpenNebula has not monitored it yet";
                });
    }
}
