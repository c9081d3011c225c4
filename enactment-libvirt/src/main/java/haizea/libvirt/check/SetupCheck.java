package haizea.libvirt.check;

import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.config.options.Options;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.enactment.spi.Finding;
import haizea.enactment.spi.Guest;
import haizea.formats.io.Xml;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.Words;
import haizea.libvirt.connection.NativeLibvirt;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import haizea.libvirt.domain.DomainXml;
import haizea.libvirt.host.HostLink;
import haizea.libvirt.host.Machine;
import haizea.libvirt.images.ImageFile;
import haizea.libvirt.images.ImageFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.libvirt.LibvirtException;
import org.w3c.dom.Element;

/** {@code haizea --check} for libvirt. It changes nothing but for a trial volume and filter, which it removes. */
public final class SetupCheck {
    private static final long ANSWER_SECONDS = 30;

    private final Configuration config;
    private final ImageFolders images;
    private final DomainXml xml;
    private final List<HostLink> links;

    public SetupCheck(Configuration config, ImageFolders images, DomainXml xml, List<HostLink> links) {
        this.config = config;
        this.images = images;
        this.xml = xml;
        this.links = links;
    }

    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(images());
        try {
            NativeLibvirt.load();
        } catch (EnvironmentException e) {
            findings.add(Finding.problem("libvirt's client library is missing", NativeLibvirt.HOW_TO_INSTALL));
            return findings;
        }
        Executor threads = task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        };
        links.stream()
                .map(link -> CompletableFuture.supplyAsync(() -> host(link), threads)
                        .completeOnTimeout(
                                List.of(Finding.problem(
                                        link.host.name() + ": no answer in " + ANSWER_SECONDS + " s",
                                        howToConnect(link))),
                                ANSWER_SECONDS,
                                TimeUnit.SECONDS))
                .toList()
                .forEach(answer -> findings.addAll(answer.join()));
        NetworkCheck.ofSite(links.size(), xml.network()).ifPresent(findings::add);

        Map<String, String> identities = new HashMap<>();
        for (HostLink link : links) {
            link.identity()
                    .map(identity -> identities.putIfAbsent(identity, link.host.name()))
                    .ifPresent(first -> findings.add(Finding.problem(
                            link.host.name() + ": it is the same daemon as " + first,
                            "list it once; if they are two machines, give each its own host_uuid in libvirtd.conf")));
        }
        return findings;
    }

    private List<Finding> images() {
        List<Finding> findings = new ArrayList<>();
        Path folder = config.get(LibvirtOptions.IMAGE_DIR);
        try {
            for (String id : images.commonIds()) {
                findings.add(image(id));
            }
        } catch (IOException e) {
            return List.of(Finding.problem(
                    "image-dir " + folder + ": " + ExplainedException.describe(e),
                    "make the folder, and let this user read it"));
        }
        if (findings.isEmpty()) {
            findings.add(Finding.problem(
                    "image-dir " + folder + " has no images",
                    "put a qcow2 or raw cloud image there; a link must stay inside it"));
        }
        config.find(LibvirtOptions.DEFAULT_IMAGE)
                .filter(id -> !images.exists(id))
                .ifPresent(id -> findings.add(Finding.problem(
                        "default-image " + Words.quote(id) + " is not in image-dir",
                        "correct it" + images.choices(""))));
        return findings;
    }

    private Finding image(String id) {
        try {
            ImageFile image = images.read(id);
            return Finding.ok("image " + id + ": " + image.format() + ", " + image.megabytes() + " MB");
        } catch (IOException e) {
            return Finding.problem(
                    "image " + id + ": " + ExplainedException.describe(e), "replace it, or take it out of image-dir");
        }
    }

    private List<Finding> host(HostLink link) {
        String name = link.host.name() + ": ";
        if (link.host.failed()) {
            return List.of(Finding.warning(name + "it is marked as failed", "remove the word once it is repaired"));
        }
        List<Finding> findings = new ArrayList<>();
        try {
            Session session = link.connect();
            Capacity capacity = HostLink.capacity(session, link.host, config);
            Machine machine = link.machine().orElseThrow();
            findings.add(
                    capacity.amount(Capacity.CPU) == 0 || capacity.amount(Capacity.MEMORY) == 0
                            ? Finding.problem(
                                    name + "its reserve leaves nothing for VMs",
                                    "lower reserved-cpu or reserved-memory")
                            : Finding.ok(name + capacity + " for VMs, " + machine.architecture() + ", "
                                    + machine.domainType()));
            if (!machine.hasKvm() && config.get(LibvirtOptions.VIRTUALIZATION) == LibvirtOptions.Virtualization.AUTO) {
                findings.add(Finding.warning(
                        name + "it has no KVM, so its VMs are emulated and slow",
                        "turn virtualization on in its firmware, and let libvirt open /dev/kvm"));
            }
            findings.add(pool(link, name));
            findings.add(NetworkCheck.ofVms(link, session, xml.network()));
            xml.consoleAddresses()
                    .forEach(address ->
                            NetworkCheck.ofConsole(link, session, address).ifPresent(findings::add));
            if (encryptsMigrations()) {
                findings.add(MigrationCertificates.check(link, session));
            }
            findings.addAll(devices(link, session, name));
            if (config.isGiven(LibvirtOptions.DOMAIN_TEMPLATE)) {
                findings.add(template(session, machine, name));
            }
        } catch (IOException | LibvirtException e) {
            findings.add(Finding.problem(name + e.getMessage(), howToConnect(link)));
        }
        return findings;
    }

    /** Has the daemon work out QEMU's command for a domain, without starting it. */
    private Finding template(Session session, Machine machine, String name) {
        Lease lease = Lease.submitted(
                LeaseRequest.of(0, Timing.bestEffort(0, 1), Nodes.of(1, Capacity.of(100, 256)), false), 0);
        String nothing = "/dev/null";
        try {
            Element domain = xml.build(
                    new Guest("haizea-check", lease, 0, "check", false, false),
                    "",
                    machine,
                    new DomainXml.Files(nothing, nothing, ImageFile.RAW, nothing, nothing, false),
                    List.of());
            // A card is given a port on its network only by a real start.
            Xml.all(domain, "devices", "interface")
                    .forEach(card -> card.getParentNode().removeChild(card));
            session.domainXMLToNative("qemu-argv", Xml.write(domain), 0);
            return Finding.ok(name + "the domain template is understood");
        } catch (IOException | LibvirtException e) {
            return Finding.problem(
                    name + "the domain template: " + e.getMessage(),
                    "correct " + config.get(LibvirtOptions.DOMAIN_TEMPLATE));
        }
    }

    private static String howToConnect(HostLink link) {
        return "start libvirtd there, and see that this user gets no question from: " + virsh(link) + "version";
    }

    static String virsh(HostLink link) {
        return "virsh -c '" + link.host.uri() + "' ";
    }

    private Finding pool(HostLink link, String name) {
        String pool = config.get(LibvirtOptions.POOL);
        try {
            Pool found = link.pool().refreshed();
            String trial = "haizea-check-" + UUID.randomUUID();
            found.createEmpty(trial).delete(0);
            long free = found.freeBytes() >> 20;
            String text = name + "pool " + pool + " at " + found.path("") + " has " + free + " MB free";
            return free < config.get(LibvirtOptions.MIN_FREE_SPACE)
                    ? Finding.problem(text + ", so it takes no new leases", "free some space, or lower min-free-space")
                    : Finding.ok(text);
        } catch (IOException | LibvirtException e) {
            return Finding.problem(
                    name + e.getMessage(),
                    virsh(link) + "'pool-define-as " + pool + " dir --target /var/lib/libvirt/" + pool + "; pool-start "
                            + pool + " --build; pool-autostart " + pool + "'");
        }
    }

    /** Daemons on this machine need no TLS between them. */
    private boolean encryptsMigrations() {
        return config.get(LibvirtOptions.MIGRATION_TLS)
                && config.get(Options.MIGRATION) != SchedulerSettings.Migration.NO
                && links.size() > 1
                && !links.stream().allMatch(HostLink::isLocal);
    }

    private static List<Finding> devices(HostLink link, Session session, String name) {
        List<Finding> findings = new ArrayList<>();
        link.host
                .devices()
                .forEach((resource, devices) -> devices.stream()
                        .flatMap(List::stream)
                        .forEach(function -> {
                            try {
                                String description = session.deviceLookupByName(
                                                "pci_" + function.replaceAll("[:.]", "_"))
                                        .getXMLDescription();
                                findings.add(
                                        Xml.first(Xml.parse(description), "capability", "iommuGroup")
                                                        .isPresent()
                                                ? Finding.ok(name + resource + " " + function)
                                                : Finding.problem(
                                                        name + resource + " " + function + " is in no IOMMU group",
                                                        "turn the IOMMU on in its firmware and its kernel's options"));
                            } catch (IOException | LibvirtException e) {
                                findings.add(Finding.problem(
                                        name + resource + " " + function + ": " + e.getMessage(),
                                        "take its address from 'lspci -D' there"));
                            }
                        }));
        return findings;
    }
}
