package haizea.libvirt;

import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.io.Xml;
import haizea.libvirt.connection.LibvirtCalls;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import haizea.libvirt.domain.DomainXml;
import haizea.libvirt.domain.Firmware;
import haizea.libvirt.domain.Seed;
import haizea.libvirt.host.HostLink;
import haizea.libvirt.host.HostLinks;
import haizea.libvirt.network.NetworkCard;
import haizea.libvirt.network.Networks;
import haizea.libvirt.storage.DiskCopies;
import haizea.libvirt.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.libvirt.Domain;
import org.libvirt.DomainInfo;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.LibvirtException;
import org.libvirt.TypedParameter;
import org.libvirt.TypedStringParameter;
import org.w3c.dom.Element;

/** The actions on domains. They are transient, so a host keeps nothing of a VM but the files in its pool. */
final class Domains {
    private static final int XML_MIGRATABLE = 8;

    private final HostLinks links;
    private final Storage storage;
    private final DomainXml xml;
    private final Networks networks;
    private final String site;
    private final boolean encryptsMigrations;

    Domains(
            HostLinks links,
            Storage storage,
            DomainXml xml,
            Networks networks,
            String site,
            boolean encryptsMigrations) {
        this.networks = networks;
        this.links = links;
        this.storage = storage;
        this.xml = xml;
        this.site = site;
        this.encryptsMigrations = encryptsMigrations;
    }

    /** Saved memory is deleted before the guest runs again, so it is never restored over a disk that has moved on. */
    void start(Guest guest, String host) throws IOException {
        HostLink link = links.to(host);
        String memory = Names.memory(guest.name());
        whileBusy(link, guest.name(), () -> {
            Session session = link.session();
            Pool pool = link.pool().refreshed();
            if (ours(session, guest.name()).isEmpty()) {
                if (guest.resumes() && pool.find(memory).isEmpty()) {
                    throw new Hypervisor.MemoryLost("what it saved is missing");
                }
                if (DiskCopies.state(guest.name(), pool)
                        .filter(state -> state != DiskCopy.State.CURRENT)
                        .isPresent()) {
                    throw new IOException("the copy of its disk there is not the current one");
                }

                if (!guest.resumes()) {
                    pool.deleteIfKnown(memory);
                    boot(guest, link, pool);
                    return;
                }
                session.restore(pool.path(memory), saved -> settle(guest, link, pool, saved, false));
            }
            pool.delete(memory);
            Domain domain = required(session, guest.name());
            if (domain.getInfo().state == DomainInfo.DomainState.VIR_DOMAIN_PAUSED) {
                domain.resume();
                // Its clock stood still meanwhile.
                LibvirtCalls.setClock(session, guest.name());
            }
        });
    }

    /** Gives a domain that has run before its files and its network on the host where it is to go on. */
    private void settle(Guest guest, HostLink link, Pool pool, Element domain, boolean filesAreInUse)
            throws LibvirtException, IOException {
        networks.connect(guest, link, domain);
        DomainXml.setFiles(
                domain,
                storage.prepare(
                        guest, link.host.name(), pool, seed(guest, NetworkCard.addressOf(domain)), filesAreInUse));
    }

    private byte[] seed(Guest guest, OptionalLong address) {
        return Seed.disk(guest, address, xml.network().lan());
    }

    private void boot(Guest guest, HostLink link, Pool pool) throws LibvirtException, IOException {
        OptionalLong address = networks.addressToBoot(guest, link);
        DomainXml.Files files = storage.prepare(guest, link.host.name(), pool, seed(guest, address), false);
        List<String> devices = link.devices.claim(guest.size(), link.session());
        try {
            Element domain = xml.build(guest, site, link.machine().orElseThrow(), files, devices);
            // A user's own daemon would put the socket under their home, where its path can be too long.
            if ("/system".equals(link.host.uri().getPath())) {
                DomainXml.addAgentChannel(domain);
            }
            address.ifPresent(given -> NetworkCard.setAddress(domain, given));
            networks.connect(guest, link, domain);
            link.session()
                    .domainCreateXML(Xml.write(domain), Firmware.startFlags(guest.name(), link.pool()))
                    .free();
        } finally {
            link.devices.unclaim(devices);
        }
    }

    long save(Guest guest, String host) throws IOException {
        HostLink link = links.to(host);
        String memory = Names.memory(guest.name());
        whileBusy(link, guest.name(), () -> {
            Pool pool = link.pool().refreshed();
            // Made first, so that the pool knows it even if it cannot be refreshed afterwards.
            if (!pool.knows(memory)) {
                pool.createEmpty(memory);
            }
            required(link.session(), guest.name()).save(pool.path(memory));
        });
        return Session.ask(() -> link.pool().usedBytes(memory) >> 20);
    }

    void migrate(Guest guest, String from, String to) throws IOException {
        HostLink source = links.to(from);
        HostLink target = links.to(to);
        whileBusy(
                source,
                guest.name(),
                () -> whileBusy(target, guest.name(), () -> {
                    Domain domain = required(source.session(), guest.name());
                    Pool here = source.pool().refreshed();
                    Pool there = target.pool().refreshed();
                    boolean isShared = Storage.areOne(here, there);
                    if (!isShared) {
                        storage.prepareArrival(guest, here, to, there);
                    }
                    Element arriving = Xml.parse(domain.getXMLDesc(XML_MIGRATABLE | Session.XML_SECURE));
                    settle(guest, target, there, arriving, isShared);
                    List<TypedParameter> parameters = new ArrayList<>(List.of(
                            new TypedStringParameter("destination_xml", Xml.write(arriving)),
                            new TypedStringParameter("migrate_uri", "tcp://" + target.address())));
                    // libvirt refuses to migrate on a shared pool unless it knows that the file system keeps caches
                    // coherent.
                    int flags = Domain.MigrateFlags.LIVE
                            | Domain.MigrateFlags.AUTO_CONVERGE
                            | (isShared ? 0 : Domain.MigrateFlags.NON_SHARED_INC);
                    if (source.isLocal() && target.isLocal()) {
                        parameters.add(new TypedStringParameter("listen_address", target.address()));
                    } else if (target.isLocal()) {
                        parameters.remove(1);
                    }
                    boolean encrypts = encryptsMigrations && !(source.isLocal() && target.isLocal());
                    domain.migrate(
                                    target.session(),
                                    parameters.toArray(TypedParameter[]::new),
                                    flags | (encrypts ? Domain.MigrateFlags.TLS : 0))
                            .free();
                    if (!isShared) {
                        storage.confirm(guest.name(), to, from);
                    }
                }));
    }

    interface Order {
        void give(Domain domain) throws LibvirtException;
    }

    /** For orders that the guest takes as a press of its power button, which must not pass for the host's. */
    void pressPowerButton(String name, String host, Order order) throws IOException {
        links.to(host).shutdowns.expectPowerButton(name);
        ifRunning(name, host, order);
    }

    /** A domain that has gone meanwhile needs no order. */
    void ifRunning(String name, String host, Order order) throws IOException {
        Session session = links.to(host).session();
        Session.tell(() -> {
            Optional<Domain> domain = ours(session, name);
            try {
                if (domain.isPresent()) {
                    order.give(domain.get());
                }
            } catch (LibvirtException e) {
                if (session.domain(name).isPresent()) {
                    throw e;
                }
            }
        });
    }

    private Domain required(Session session, String name) throws LibvirtException, IOException {
        return ours(session, name).orElseThrow(() -> new IOException("it is not running there"));
    }

    /** Another's domain is never touched, whatever its name. */
    private Optional<Domain> ours(Session session, String name) throws LibvirtException, IOException {
        Optional<Domain> domain = session.domain(name);
        Optional<String> description = domain.isEmpty()
                ? Optional.empty()
                : Session.unless(
                        ErrorNumber.VIR_ERR_NO_DOMAIN, () -> domain.get().getXMLDesc(0));
        if (description.isPresent() && !DomainXml.isOf(site, Xml.parse(description.get()))) {
            throw new IOException("a domain that is not ours is called " + name);
        }
        return description.isPresent() ? domain : Optional.empty();
    }

    private static void whileBusy(HostLink link, String name, Session.Command work) throws IOException {
        link.busy.add(name);
        try {
            Session.tell(work);
        } finally {
            link.busy.remove(name);
        }
    }
}
