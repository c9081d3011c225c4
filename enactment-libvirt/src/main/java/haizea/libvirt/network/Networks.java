package haizea.libvirt.network;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.config.ini.AddressRange;
import haizea.config.ini.Subnet;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Session;
import haizea.libvirt.host.HostLink;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.libvirt.LibvirtException;
import org.w3c.dom.Element;

/** Gives VMs their addresses and their filters, and keeps both true as hosts and leases change. Thread-safe. */
public final class Networks {
    private static final long INSPECTION_NANOS = TimeUnit.SECONDS.toNanos(15);

    /** One host. Only its survey writes to this. */
    private static final class Host {
        final LeaseFilters filters;
        volatile @Nullable HostNetwork network;
        volatile @Nullable String problem;

        @Nullable
        Session inspectedOn;

        long inspectedAt;
        long resolvedAt = System.nanoTime() - INSPECTION_NANOS;

        Host(String site) {
            filters = new LeaseFilters(site);
        }
    }

    public final AddressBook addresses;
    private final NetworkSettings settings;
    private final SiteAddresses site;
    private final List<Subnet> range;
    private final Map<String, Host> hosts = new HashMap<>();

    public Networks(NetworkSettings settings, Collection<String> hostNames, Names names, SchedulerPort port) {
        this.settings = settings;
        AddressRange booked = settings.lan() == null ? null : settings.lan().range();
        addresses = new AddressBook(booked, names, port, InstantSource.system());
        range = booked == null ? List.of() : booked.blocks();
        site = new SiteAddresses(port, hostNames);
        hostNames.forEach(name -> hosts.put(name, new Host(names.site())));
    }

    private Host host(String name) {
        return requireNonNull(hosts.get(name));
    }

    /** For each survey, before it connects: a host that has never answered is protected too. */
    public void resolve(HostLink link) throws IOException {
        Host host = host(link.host.name());
        if (settings.isolates() && System.nanoTime() - host.resolvedAt >= INSPECTION_NANOS) {
            site.resolve(link);
            host.resolvedAt = System.nanoTime();
        }
    }

    /** Is given the domains that run on the host, by their addresses. It throws if the host cannot take leases. */
    public void survey(HostLink link, Session session, Map<Long, String> domains) throws LibvirtException, IOException {
        if (!settings.hasAddresses()) {
            return;
        }
        Map<Long, String> users = new HashMap<>(domains);
        try {
            if (settings.kind() == NetworkSettings.Kind.NETWORK) {
                VirtualNetwork.of(session, settings.source())
                        .takenByOthers(session)
                        .forEach(address -> users.putIfAbsent(address, ""));
            }
        } finally {
            addresses.found(link.host.name(), users);
        }
        Host host = host(link.host.name());
        if (!session.equals(host.inspectedOn) || System.nanoTime() - host.inspectedAt >= INSPECTION_NANOS) {
            inspect(link.host.name(), session);
        }
        HostNetwork network = host.network;
        if (settings.isolates() && network != null) {
            host.filters.update(session, lease -> addresses.blocksOf(lease).map(peers -> zones(peers, network)));
        }
        if (host.problem != null) {
            throw new IOException(host.problem);
        }
    }

    private void inspect(String name, Session session) throws LibvirtException, IOException {
        Host host = host(name);
        try {
            HostNetwork network =
                    HostNetwork.of(session, settings, !session.equals(host.inspectedOn) || host.problem != null);
            site.learn(name, network);
            host.network = network;
            host.problem = null;
        } catch (HostNetwork.Unfit e) {
            host.problem = e.getMessage();
        }
        host.inspectedOn = session;
        host.inspectedAt = System.nanoTime();
    }

    private TrafficFilter.Zones zones(List<Subnet> peers, HostNetwork network) {
        return new TrafficFilter.Zones(
                peers,
                merged(List.of(range, site.vmSubnets())),
                network.gateways(),
                merged(List.of(site.machines(), network.closed(), settings.protectedAddresses())),
                network.firstClientPort(),
                site.server(),
                settings.serverPort());
    }

    private static List<Subnet> merged(List<List<Subnet>> lists) {
        return Subnet.merged(lists.stream().flatMap(List::stream));
    }

    private HostNetwork networkOf(HostLink link) throws IOException {
        Host host = host(link.host.name());
        HostNetwork network = host.network;
        String problem = host.problem;
        if (network == null || problem != null) {
            throw new Hypervisor.HostUnfit(requireNonNullElse(problem, "its network is not ready"));
        }
        return network;
    }

    /** Empty if the VM is to get an address by itself. */
    public OptionalLong addressToBoot(Guest guest, HostLink link) throws IOException {
        AddressRange offered = settings.hasAddresses() ? networkOf(link).range() : null;
        return offered == null ? OptionalLong.empty() : OptionalLong.of(addresses.forBoot(guest, offered));
    }

    /**
     * Readies the host for a domain that is to boot, resume or arrive there, and gives the domain its filter. One that
     * got its address by itself cannot be held to it, and stays as it is until it boots again.
     */
    public void connect(Guest guest, HostLink link, Element domain) throws LibvirtException, IOException {
        OptionalLong given = NetworkCard.addressOf(domain);
        if (given.isEmpty() || !settings.hasAddresses()) {
            return;
        }
        long address = given.getAsLong();
        if (!addresses.claim(guest.name(), address)) {
            String problem = "another machine is using its address " + Subnet.format(address);
            throw guest.resumes() ? new Hypervisor.MemoryLost(problem) : new IOException(problem);
        }
        HostNetwork network = networkOf(link);
        Session session = link.session();
        if (settings.kind() == NetworkSettings.Kind.NETWORK) {
            VirtualNetwork.of(session, settings.source()).reserve(session, address);
        }
        int lease = guest.lease().id();
        LeaseFilters filters = host(link.host.name()).filters;
        if (settings.isolates()) {
            filters.define(session, lease, () -> zones(addresses.blocksOf(lease).orElse(List.of()), network));
            NetworkCard.setFilter(domain, filters.nameFor(lease), address);
        } else {
            NetworkCard.removeFilter(domain, filters.nameFor(lease));
        }
    }

    /** Nothing runs on a host that is marked as failed. */
    public void forgetVmsOf(String host) {
        addresses.found(host, Map.of());
    }

    /** Whether an address from one host works on the other. It is yes until both are known. */
    public boolean haveSameSubnets(String host, String other) {
        HostNetwork one = host(host).network;
        HostNetwork another = host(other).network;
        return one == null || another == null || one.subnets().equals(another.subnets());
    }

    /** Changes when {@link #haveSameSubnets} or the leases that wait for addresses do. */
    public int version() {
        return Objects.hash(
                hosts.values().stream()
                        .map(host -> Optional.ofNullable(host.network).map(HostNetwork::subnets))
                        .toList(),
                List.copyOf(addresses.waiting()));
    }
}
