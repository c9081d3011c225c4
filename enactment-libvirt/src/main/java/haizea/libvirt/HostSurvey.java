package haizea.libvirt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import haizea.config.ini.Subnet;
import haizea.config.options.Configuration;
import haizea.config.options.EnactmentOptions;
import haizea.config.options.LibvirtOptions;
import haizea.core.lease.Capacity;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
import haizea.formats.io.Xml;
import haizea.libvirt.connection.HostFolder;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import haizea.libvirt.domain.Consoles;
import haizea.libvirt.domain.DomainXml;
import haizea.libvirt.host.Devices;
import haizea.libvirt.host.HostLink;
import haizea.libvirt.network.NetworkCard;
import haizea.libvirt.network.Networks;
import haizea.libvirt.storage.DiskCopies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.libvirt.Domain;
import org.libvirt.DomainInfo;
import org.libvirt.DomainInterface;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.LibvirtException;
import org.w3c.dom.Element;

/** Looks at one host: what it has, what others use of it, and how our domains are. */
final class HostSurvey implements Hypervisor.Source {

    /** A domain can leave the list a moment before the event that says why. */
    private static final long EVENT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final String STOPPED_GUESTS = "libvirt-guests";
    private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(15);
    private static final long LOAD_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** What does not change while a domain runs, with its latest measurement. */
    private static final class Known {
        final int id;
        final boolean isOurs;
        final String console;
        final String consolePassword;
        final List<String> pciFunctions;
        final OptionalLong address;
        long listedAt;
        long measuredAt = System.nanoTime();
        long cpuNanos = -1;
        double percent = -1;

        Known(int id, Element xml, String site, HostLink link) {
            this.id = id;
            isOurs = DomainXml.isOf(site, xml);
            console = Consoles.uriOf(xml, link.address());
            consolePassword = Consoles.passwordOf(xml);
            pciFunctions = Devices.pciFunctions(xml);
            address = NetworkCard.addressOf(xml);
        }
    }

    private final HostLink link;
    private final List<HostLink> all;
    private final Configuration config;
    private final Networks networks;
    private final String site;
    private final Map<String, Known> known = new HashMap<>();
    private final Set<String> poweredOff = new HashSet<>();
    private long refreshedAt = System.nanoTime() - REFRESH_NANOS;

    HostSurvey(HostLink link, List<HostLink> all, Configuration config, Networks networks, String site) {
        this.link = link;
        this.all = all;
        this.config = config;
        this.networks = networks;
        this.site = site;
    }

    @Override
    public String name() {
        return link.host.name();
    }

    @Override
    public boolean covers(String host) {
        return host.equals(name());
    }

    @Override
    public synchronized Survey survey(Map<String, Capacity> leased) throws IOException {
        networks.resolve(link);
        if (link.host.failed()) {
            networks.forgetVmsOf(name());
            return without(HostCondition.Status.FAILED, "it is marked as failed");
        }
        Session session = link.connect();
        for (HostLink other : all.subList(0, all.indexOf(link))) {
            if (link.identity().isPresent() && link.identity().equals(other.identity())) {
                throw new IOException("it is the same daemon as " + other.host.name());
            }
        }
        for (HostLink other : all) {
            link.compareWith(other);
        }
        return Session.ask(() -> look(session, leased.keySet()));
    }

    private Survey without(HostCondition.Status status, String problem) {
        return new Survey(
                List.of(new Survey.Host(name(), status, Capacity.NOTHING, Capacity.NOTHING, false, problem)),
                List.of(),
                null,
                0);
    }

    private Survey look(Session session, Set<String> leased) throws LibvirtException, IOException {
        long began = System.nanoTime();
        Map<String, Boolean> stopped = Map.copyOf(link.stopped);
        List<VmObservation> ours = new ArrayList<>();
        List<Capacity> foreign = new ArrayList<>();
        for (Domain domain : session.listAllDomains(Session.ACTIVE)) {
            try {
                note(domain, began, ours, foreign);
            } catch (LibvirtException e) {
                if (e.getError().getCode() != ErrorNumber.VIR_ERR_NO_DOMAIN) {
                    throw e;
                }
            } finally {
                domain.free();
            }
        }
        stopped.forEach((name, byItself) -> {
            link.stopped.remove(name, byItself);
            Known last = known.get(name);
            if (last == null || last.listedAt != began) {
                known.remove(name);
                poweredOff.remove(name);
                if (byItself) {
                    poweredOff.add(name);
                }
            }
        });
        known.values()
                .removeIf(last -> last.listedAt != began
                        && (!last.isOurs
                                || began - last.listedAt
                                        > EVENT_NANOS + 1_000_000_000L * config.get(EnactmentOptions.POLL_INTERVAL)));
        known.forEach((name, last) -> {
            if (last.listedAt != began) {
                ours.add(VmObservation.of(name, name(), VmObservation.Status.BUSY, ""));
            }
        });
        poweredOff.retainAll(leased);
        link.shutdowns.keepOnly(leased::contains);
        poweredOff.stream()
                .filter(link.shutdowns::isInDoubt)
                .forEach(name -> link.shutdowns.settle(name, wasStoppedByHost(session, name)));
        poweredOff.forEach(name -> ours.add(VmObservation.of(name, name(), link.shutdowns.statusOf(name), "")));
        Survey.Host report = report(session, foreign.stream().reduce(Capacity.NOTHING, Capacity::plus));
        List<DiskCopy> disks = disks();
        int lastLease = Stream.concat(
                        ours.stream().map(VmObservation::name),
                        requireNonNullElse(disks, List.<DiskCopy>of()).stream().map(DiskCopy::name))
                .mapToInt(new Names(site)::leaseOf)
                .max()
                .orElse(0);
        return new Survey(List.of(report), ours, disks, lastLease);
    }

    /** libvirt-guests lists the domains that it shuts down. If that cannot be read, a guest had better boot again. */
    private static boolean wasStoppedByHost(Session session, String name) {
        try {
            return HostFolder.read(
                    session,
                    "/var/lib/libvirt",
                    folder -> folder.knows(STOPPED_GUESTS)
                            && new String(folder.download(STOPPED_GUESTS).readAllBytes(), UTF_8)
                                    .contains(Names.uuid(name).toString()));
        } catch (LibvirtException | IOException e) {
            return true;
        }
    }
    /** Null if the pool cannot be read, which the host's report explains. */
    private @Nullable List<DiskCopy> disks() {
        try {
            return DiskCopies.on(name(), link.pool(), new Names(site));
        } catch (LibvirtException | IOException e) {
            return null;
        }
    }

    private void note(Domain domain, long began, List<VmObservation> ours, List<Capacity> foreign)
            throws LibvirtException, IOException {
        String name = domain.getName();
        DomainInfo info = domain.getInfo();
        Known last = known.get(name);
        if (last == null || last.id != domain.getID() || last.percent < 0) {
            // Read again until its first measurement, since a starting domain has no console yet.
            Known fresh = new Known(domain.getID(), Xml.parse(domain.getXMLDesc(Session.XML_SECURE)), site, link);
            if (last != null && last.id == fresh.id) {
                fresh.measuredAt = last.measuredAt;
                fresh.cpuNanos = last.cpuNanos;
            }
            last = fresh;
            known.put(name, fresh);
        }
        measure(last, info.cpuTime, began);
        if (last.isOurs) {
            VmObservation.Status status = status(domain, info);
            ours.add(new VmObservation(
                    name,
                    name(),
                    status,
                    last.percent,
                    addresses(domain, last, status),
                    last.console,
                    last.consolePassword,
                    status == VmObservation.Status.BROKEN ? "its guest has crashed" : ""));
            poweredOff.remove(name);
        } else {
            foreign.add(used(info, last.pciFunctions));
        }
        last.listedAt = began;
    }

    private static void measure(Known last, long cpuNanos, long now) {
        if (last.cpuNanos < 0 || now - last.measuredAt >= LOAD_NANOS) {
            last.percent = last.cpuNanos < 0
                    ? -1
                    : Math.max(0, 100.0 * (double) (cpuNanos - last.cpuNanos) / (double) (now - last.measuredAt));
            last.cpuNanos = cpuNanos;
            last.measuredAt = now;
        }
    }

    private Capacity used(DomainInfo info, List<String> pciFunctions) {
        Capacity used = Capacity.of(100L * info.nrVirtCpu, info.maxMem / 1024);
        for (Map.Entry<String, List<List<String>>> kind : link.host.devices().entrySet()) {
            used = used.with(
                    kind.getKey(),
                    kind.getValue().stream()
                            .filter(device -> !Collections.disjoint(device, pciFunctions))
                            .count());
        }
        return used;
    }

    private VmObservation.Status status(Domain domain, DomainInfo info) throws LibvirtException {
        if (link.busy.contains(domain.getName())) {
            return VmObservation.Status.BUSY;
        }
        return switch (info.state) {
            case VIR_DOMAIN_PAUSED -> hasJob(domain) ? VmObservation.Status.BUSY : VmObservation.Status.PAUSED;
            case VIR_DOMAIN_CRASHED -> VmObservation.Status.BROKEN;
            case VIR_DOMAIN_SHUTOFF, VIR_DOMAIN_SHUTDOWN -> VmObservation.Status.BUSY;
            default -> VmObservation.Status.RUNNING;
        };
    }

    /** Such as a save that an earlier server began. The target of a migration answers with an error. */
    private static boolean hasJob(Domain domain) {
        try {
            return domain.getJobInfo().getType() != 0;
        } catch (LibvirtException e) {
            return e.getError().getCode() != ErrorNumber.VIR_ERR_NO_SUPPORT;
        }
    }

    /** The one that it was given; or else from libvirt's DHCP leases, or from the host's ARP table. */
    private static List<String> addresses(Domain domain, Known known, VmObservation.Status status) {
        if (known.address.isPresent()) {
            return List.of(Subnet.format(known.address.getAsLong()));
        }
        List<String> addresses = new ArrayList<>();
        try {
            for (int source : new int[] {
                Domain.InterfaceAddressesSource.VIR_DOMAIN_INTERFACE_ADDRESSES_SRC_LEASE,
                Domain.InterfaceAddressesSource.VIR_DOMAIN_INTERFACE_ADDRESSES_SRC_ARP
            }) {
                if (status == VmObservation.Status.RUNNING && addresses.isEmpty()) {
                    for (DomainInterface card : domain.interfaceAddresses(source, 0)) {
                        card.addrs.forEach(address -> addresses.add(address.address.getHostAddress()));
                    }
                }
            }
            return addresses;
        } catch (LibvirtException e) {
            return List.of();
        }
    }

    private Survey.Host report(Session session, Capacity foreign) throws LibvirtException, IOException {
        Capacity capacity = HostLink.capacity(session, link.host, config);
        try {

            Pool pool = link.pool();
            if (System.nanoTime() - refreshedAt >= REFRESH_NANOS) {
                link.readMarks(pool.refreshed());
                refreshedAt = System.nanoTime();
            }

            networks.survey(link, session, domainsByAddress());
            if (link.shutdowns.isHostGoingDown()) {
                throw new IOException("it is shutting its guests down");
            }
            long free = pool.freeBytes() >> 20;
            boolean isLow = free < config.get(LibvirtOptions.MIN_FREE_SPACE);
            return new Survey.Host(
                    name(),
                    HostCondition.Status.OPEN,
                    capacity,
                    foreign,
                    isLow,
                    isLow ? "its storage pool is low on space" : "");
        } catch (LibvirtException | IOException e) {
            // If the connection is what failed, this throws.
            link.session();
            return new Survey.Host(
                    name(), HostCondition.Status.CLOSED, capacity, foreign, false, String.valueOf(e.getMessage()));
        }
    }

    private Map<Long, String> domainsByAddress() {
        Map<Long, String> names = new HashMap<>();
        known.forEach((name, domain) -> domain.address.ifPresent(address -> names.put(address, name)));
        return names;
    }
}
