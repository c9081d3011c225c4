package haizea.libvirt;

import static java.util.Objects.requireNonNull;

import haizea.config.ini.LibvirtHost;
import haizea.config.ini.Subnet;
import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Site;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Finding;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.request.Extras;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import haizea.libvirt.check.SetupCheck;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.NativeLibvirt;
import haizea.libvirt.domain.DomainXml;
import haizea.libvirt.host.HostLink;
import haizea.libvirt.host.HostLinks;
import haizea.libvirt.images.ImageFile;
import haizea.libvirt.images.ImageFolders;
import haizea.libvirt.network.Networks;
import haizea.libvirt.storage.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.libvirt.Domain;

/** {@code mode: libvirt}. */
public final class LibvirtHypervisor implements Hypervisor {
    private static final Pattern PUBLIC_KEY =
            Pattern.compile("(ssh|ecdsa|sk)-[\\w@.-]+ +AAAA[A-Za-z0-9+/]+=*( \\P{Cntrl}*)?");
    private static final long LEAST_MEGABYTES = 4;
    private static final String NO_ADDRESSES = "too few network addresses are free";

    /** What exists once the site's id is known. */
    private record Parts(Names names, Storage storage, Networks networks, Domains domains) {}

    private final Configuration config;
    private final ImageFolders images;
    private final DomainXml xml;
    private final Map<String, HostLink> links = new LinkedHashMap<>();
    private volatile Consumer<String> lookAgain = host -> {};
    private volatile @Nullable Parts parts;

    public LibvirtHypervisor(Configuration config) {
        this.config = config;
        images = new ImageFolders(
                config.hereOrBeside(config.get(LibvirtOptions.IMAGE_DIR)),
                config.get(LibvirtOptions.PRIVATE_IMAGE_DIR),
                config.get(LibvirtOptions.MIN_FREE_SPACE) << 20);
        xml = new DomainXml(config);
        for (LibvirtHost host : config.get(LibvirtOptions.HOSTS)) {
            links.put(host.name(), new HostLink(host, config, () -> lookAgain.accept(host.name())));
        }
    }

    @Override
    public List<Source> open(SchedulerPort port) {
        NativeLibvirt.load();
        try {
            images.commonIds();
            images.tidy();
        } catch (IOException e) {
            throw config.problem(
                    LibvirtOptions.IMAGE_DIR, "image-dir cannot be read: " + ExplainedException.describe(e));
        }
        Names names = new Names(port.siteId());
        HostLinks hosts = new HostLinks(links);
        Storage storage = new Storage(hosts, images, names, config);
        Networks networks = new Networks(xml.network(), links.keySet(), names, port);
        parts = new Parts(
                names,
                storage,
                networks,
                new Domains(hosts, storage, xml, networks, names.site(), config.get(LibvirtOptions.MIGRATION_TLS)));
        lookAgain = port::lookAgain;
        List<HostLink> all = List.copyOf(links.values());
        return all.stream()
                .<Source>map(link -> new HostSurvey(link, all, config, networks, names.site()))
                .toList();
    }

    @Override
    public List<Finding> check() {
        return new SetupCheck(config, images, xml, List.copyOf(links.values())).findings();
    }

    private Parts parts() {
        return requireNonNull(parts);
    }

    @Override
    public List<String> listedHosts() {
        return List.copyOf(links.keySet());
    }

    @Override
    public boolean isExclusive() {
        return true;
    }

    @Override
    public LeaseRequest admit(LeaseRequest request, boolean byAdmin) {
        if (request.nodes().sets().stream()
                .anyMatch(set -> set.each().amount(Capacity.MEMORY) < LEAST_MEGABYTES
                        || set.each().amount(Capacity.CPU) == 0)) {
            throw new InputException("a real VM needs some CPU, and at least " + LEAST_MEGABYTES + " MB of memory");
        }
        long largest = config.get(LibvirtOptions.MAX_DISK_SIZE);
        if (request.nodes().sets().stream().anyMatch(set -> set.each().amount("Disk") > largest)) {
            throw new InputException("a VM's Disk may be " + largest + " MB at most");
        }
        request.extras().forEach((name, value) -> {
            if (name.startsWith(Extras.SSH_KEY) && !config.get(LibvirtOptions.CLOUD_INIT)) {
                throw new InputException("this site gives VMs no keys, because cloud-init is off");
            }
            if (name.startsWith(Extras.SSH_KEY) && !PUBLIC_KEY.matcher(value).matches()) {
                throw new InputException(Words.quote(name) + " is not one OpenSSH public key");
            }
        });
        if (Extras.fromLease(request) != 0) {
            return request;
        }
        String written = request.image() != null
                ? request.image().id()
                : config.find(LibvirtOptions.DEFAULT_IMAGE)
                        .orElseThrow(
                                () -> new InputException("a real VM needs an image" + images.choices(request.user())));
        ImageFile image = images.resolve(written, request.user(), byAdmin);
        return request.with(new DiskImage(image.id(), image.megabytes()), request.extras());
    }

    @Override
    public String nameOf(LeaseRequest request, int vm) {
        return parts().names.vm(request, vm);
    }

    @Override
    public void requireRoom(LeaseRequest request) {
        parts().networks.addresses.requireRoom(request);
    }

    @Override
    public void follow(Lease lease) {
        parts().networks.addresses.follow(lease);
    }

    @Override
    public List<String> bookedAddresses(int lease, int vm) {
        return parts().networks.addresses.addressOf(lease, vm).stream()
                .mapToObj(Subnet::format)
                .toList();
    }

    @Override
    public String constraintOf(LeaseRequest request) {
        return parts().networks.addresses.waiting().contains(request.id()) ? NO_ADDRESSES : "";
    }

    @Override
    public boolean satisfies(String host, String constraint) {
        return constraint.isEmpty();
    }

    @Override
    public String whyUnsatisfied() {
        return NO_ADDRESSES;
    }

    @Override
    public boolean mayMove(String from, String to) {
        HostLink source = links.get(from);
        HostLink target = links.get(to);
        return source != null
                && target != null
                && target.canRunFrom(source)
                && parts().networks.haveSameSubnets(from, to);
    }

    @Override
    public long rulesVersion() {
        return Objects.hash(
                links.values().stream().map(HostLink::knowledge).toList(),
                parts().networks.version());
    }

    /** A device's state cannot be saved. Every resource but the usual ones is a device. */
    @Override
    public boolean maySave(LeaseRequest request) {
        return request.nodes().sets().stream()
                .flatMap(set -> set.each().amounts().entrySet().stream())
                .allMatch(amount -> amount.getValue() == 0
                        || amount.getKey().equalsIgnoreCase(Capacity.CPU)
                        || amount.getKey().equalsIgnoreCase(Capacity.MEMORY)
                        || Site.isAmpleUnlessStated(amount.getKey()));
    }

    @Override
    public void start(Guest guest, String host) throws IOException {
        if (guest.lease().request().image() == null && !guest.hasRun()) {
            throw new IOException("its lease names no image");
        }
        parts().domains.start(guest, host);
    }

    @Override
    public long save(Guest guest, String host) throws IOException {
        return parts().domains.save(guest, host);
    }

    @Override
    public void migrate(Guest guest, String from, String to) throws IOException {
        parts().domains.migrate(guest, from, to);
    }

    @Override
    public void shutDown(Guest guest, String host) throws IOException {
        stopStray(guest.name(), host, false);
    }

    @Override
    public void destroy(Guest guest, String host) throws IOException {
        stopStray(guest.name(), host, true);
    }

    @Override
    public void reboot(Guest guest, String host, boolean hard) throws IOException {
        if (hard) {
            parts().domains.ifRunning(guest.name(), host, Domain::reset);
        } else {
            parts().domains.pressPowerButton(guest.name(), host, domain -> domain.reboot(0));
        }
    }

    @Override
    public void abandon(String name, String host) throws IOException {
        parts().domains.ifRunning(name, host, Domain::abortJob);
    }

    @Override
    public void stopStray(String name, String host, boolean force) throws IOException {
        if (force) {
            parts().domains.ifRunning(name, host, Domain::destroy);
        } else {
            parts().domains.pressPowerButton(name, host, Domain::shutdown);
        }
    }

    @Override
    public void release(Guest guest, String host) throws IOException {
        parts().storage.release(guest.name(), host);
    }

    @Override
    public Optional<Disks> disks() {
        return Optional.of(parts().storage);
    }

    @Override
    public void close() {
        lookAgain = host -> {};
        links.values().forEach(HostLink::disconnect);
    }
}
