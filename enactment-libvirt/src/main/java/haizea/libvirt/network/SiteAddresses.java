package haizea.libvirt.network;

import haizea.config.ini.Subnet;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordType;
import haizea.libvirt.host.HostLink;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The addresses of this server and of all hosts, and the hosts' subnets for VMs. Those of hosts are stored,
 * so that one whose daemon does not answer stays protected. Thread-safe.
 */
final class SiteAddresses {
    /** By host. */
    private static final RecordType<String, Blocks> BLOCKS = RecordType.byName("host-addresses", Blocks.class);

    /** A host's own addresses, and its subnets for VMs. */
    record Blocks(List<String> own, List<String> subnets) {}

    private final SchedulerPort port;
    private final Map<String, Blocks> stored = new HashMap<>();
    private final Map<String, List<Subnet>> resolved = new HashMap<>();
    private List<Subnet> server = List.of();

    SiteAddresses(SchedulerPort port, Collection<String> hosts) {
        this.port = port;
        stored.putAll(port.records().all(BLOCKS));
        stored.keySet().retainAll(hosts);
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
        Blocks blocks = new Blocks(
                network.own().stream().map(Subnet::toString).toList(),
                network.subnets().stream().map(Subnet::toString).toList());
        if (!blocks.equals(stored.put(host, blocks))) {
            var unused = port.keep(new RecordChanges().put(BLOCKS.key(host), blocks));
        }
    }

    synchronized List<Subnet> server() {
        return server;
    }

    synchronized List<Subnet> machines() {
        return Subnet.merged(
                Stream.of(stored(Blocks::own), resolved.values().stream().flatMap(List::stream), server.stream())
                        .flatMap(blocks -> blocks));
    }

    synchronized List<Subnet> vmSubnets() {
        return Subnet.merged(stored(Blocks::subnets));
    }

    private Stream<Subnet> stored(Function<Blocks, List<String>> kind) {
        return stored.values().stream().map(kind).flatMap(List::stream).map(Subnet::parse);
    }
}
