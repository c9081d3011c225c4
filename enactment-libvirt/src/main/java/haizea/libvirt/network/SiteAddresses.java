package haizea.libvirt.network;

import static java.util.Objects.requireNonNullElse;

import haizea.config.ini.Subnet;
import haizea.enactment.spi.SchedulerPort;
import haizea.libvirt.host.HostLink;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The addresses of this server and of all hosts, and the hosts' subnets for VMs. Those of hosts are stored,
 * so that one whose daemon does not answer stays protected. Thread-safe.
 */
final class SiteAddresses {
    private static final String OWN = "host-addresses/";
    private static final String SUBNETS = "host-subnets/";

    private final SchedulerPort port;
    private final Map<String, List<Subnet>> stored = new HashMap<>();
    private final Map<String, List<Subnet>> resolved = new HashMap<>();
    private List<Subnet> server = List.of();

    SiteAddresses(SchedulerPort port, Collection<String> hosts) {
        this.port = port;
        for (String prefix : List.of(OWN, SUBNETS)) {
            port.notes(prefix).forEach((key, note) -> {
                if (hosts.contains(key.substring(prefix.length()))) {
                    stored.put(
                            key,
                            Stream.of(note.split(" ", -1)).map(Subnet::parse).toList());
                }
            });
        }
    }

    /** What can be known without the host's help. It may wait for DNS. */
    void resolve(HostLink link) throws IOException {
        List<Subnet> named = HostAddresses.named(link.address());
        List<Subnet> here = HostAddresses.ofThisMachine();
        synchronized (this) {
            server = here;
            resolved.merge(link.host.name(), named, (old, latest) -> latest.isEmpty() ? old : latest);
        }
    }

    synchronized void learn(String host, HostNetwork network) {
        keep(OWN + host, network.own());
        keep(SUBNETS + host, network.subnets());
    }

    private void keep(String key, List<Subnet> blocks) {
        if (!blocks.equals(requireNonNullElse(stored.put(key, blocks), List.of()))) {
            var unused =
                    port.keep(Map.of(key, blocks.stream().map(Subnet::toString).collect(Collectors.joining(" "))));
        }
    }

    synchronized List<Subnet> server() {
        return server;
    }

    synchronized List<Subnet> machines() {
        return Subnet.merged(
                Stream.of(storedUnder(OWN), resolved.values().stream().flatMap(List::stream), server.stream())
                        .flatMap(blocks -> blocks));
    }

    synchronized List<Subnet> vmSubnets() {
        return Subnet.merged(storedUnder(SUBNETS));
    }

    private Stream<Subnet> storedUnder(String prefix) {
        return stored.entrySet().stream()
                .filter(note -> note.getKey().startsWith(prefix))
                .flatMap(note -> note.getValue().stream());
    }
}
