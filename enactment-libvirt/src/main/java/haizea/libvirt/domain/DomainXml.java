package haizea.libvirt.domain;

import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.core.lease.Capacity;
import haizea.enactment.spi.Guest;
import haizea.formats.io.InputFiles;
import haizea.formats.io.Xml;
import haizea.formats.text.ConfigurationException;
import haizea.libvirt.connection.Names;
import haizea.libvirt.host.Machine;
import haizea.libvirt.images.ImageFile;
import haizea.libvirt.network.NetworkCard;
import haizea.libvirt.network.NetworkSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.w3c.dom.Element;

/** Builds a VM's domain on the operator's template, which keeps all that the lease does not decide. */
public final class DomainXml {
    private static final String NAMESPACE = "urn:haizea:vm";
    private static final String DISK = "haizea-disk";
    private static final String SEED = "haizea-seed";
    private static final String AGENT = "org.qemu.guest_agent.0";
    private static final int MOST_TEMPLATE_CHARACTERS = 1_000_000;
    private static final long CORE = 100;

    /** Whole paths on the host. A disk that has UEFI variables boots with UEFI. */
    public record Files(String disk, String base, String baseFormat, String seed, String nvram, boolean hasNvram) {}

    private final String template;
    private final NetworkSettings network;
    private final String console;
    private final List<String> consoleAddresses;
    private final boolean hasSeed;

    public DomainXml(Configuration config) {

        console = config.get(LibvirtOptions.CONSOLE);
        hasSeed = config.get(LibvirtOptions.CLOUD_INIT);
        Element parsed = config.find(LibvirtOptions.DOMAIN_TEMPLATE)
                .map(file -> read(config.inputFile(LibvirtOptions.DOMAIN_TEMPLATE, file)))
                .orElseGet(() -> parse("<domain/>", config.file()));
        template = Xml.write(parsed);
        network = NetworkSettings.of(config, parsed);
        consoleAddresses = Consoles.addresses(parsed, console);
    }

    private static Element read(Path file) {
        return parse(
                InputFiles.wholeText(file, "domain template", MOST_TEMPLATE_CHARACTERS)
                        .strip(),
                file);
    }

    private static Element parse(String text, Path file) {
        try {
            Element domain = Xml.parse(text);
            if (!domain.getTagName().equals("domain")) {
                throw new ConfigurationException(file + ": a domain template is one <domain>");
            }
            return domain;
        } catch (IOException e) {
            throw ConfigurationException.cannot("read the domain template", file, e);
        }
    }

    public NetworkSettings network() {
        return network;
    }

    public List<String> consoleAddresses() {
        return consoleAddresses;
    }

    public Element build(Guest guest, String site, Machine machine, Files files, List<String> pciFunctions)
            throws IOException {
        // The name has only letters, digits and dashes.
        Element domain = Xml.parse(template.replace("${name}", guest.name()));
        UUID uuid = Names.uuid(guest.name());
        domain.setAttribute("type", machine.domainType());
        Xml.replace(domain, "name").setTextContent(guest.name());
        Xml.replace(domain, "uuid").setTextContent(uuid.toString());
        Element mark = domain.getOwnerDocument().createElementNS(NAMESPACE, "haizea:vm");
        mark.setAttribute("site", site);
        mark.setAttribute("lease", Integer.toString(guest.lease().id()));
        mark.setAttribute("number", Integer.toString(guest.number() + 1));
        Xml.ensure(domain, "metadata").appendChild(mark);
        for (String memory : List.of("memory", "currentMemory")) {
            Xml.replace(domain, memory, "unit", "MiB")
                    .setTextContent(Long.toString(guest.size().amount(Capacity.MEMORY)));
        }
        Xml.replace(domain, "vcpu")
                .setTextContent(Long.toString(Math.max(1, (guest.size().amount(Capacity.CPU) + CORE - 1) / CORE)));
        Element type = Xml.ensure(Xml.ensure(domain, "os"), "type", "arch", machine.architecture());
        type.setTextContent("hvm");
        Firmware.choose(Xml.ensure(domain, "os"), files);

        if (Xml.first(domain, "features").isEmpty()) {
            Xml.add(Xml.add(domain, "features"), "acpi");
        }
        if (machine.hasKvm()) {
            Xml.ensure(domain, "cpu", "mode", "host-model");
        }
        Xml.replace(domain, "on_poweroff").setTextContent("destroy");
        Xml.replace(domain, "on_crash").setTextContent("destroy");
        addDevices(Xml.ensure(domain, "devices"), guest, uuid, pciFunctions);
        setFiles(domain, files);
        return domain;
    }

    private void addDevices(Element devices, Guest guest, UUID uuid, List<String> pciFunctions) {
        addDisk(devices, DISK, "vda", ImageFile.QCOW2);
        if (hasSeed) {
            Xml.add(addDisk(devices, SEED, "vdb", ImageFile.RAW), "readonly");
        }
        NetworkCard.add(devices, network, uuid);
        Consoles.add(devices, console, guest.consolePassword());

        if (Xml.first(devices, "console").isEmpty()) {
            Xml.ensure(devices, "serial", "type", "pty");
        }
        for (String function : pciFunctions) {
            String[] parts = function.split("[:.]", -1);
            Xml.add(
                    Xml.add(
                            Xml.add(devices, "hostdev", "mode", "subsystem", "type", "pci", "managed", "yes"),
                            "source"),
                    "address",
                    "domain",
                    "0x" + parts[0],
                    "bus",
                    "0x" + parts[1],
                    "slot",
                    "0x" + parts[2],
                    "function",
                    "0x" + parts[3]);
        }
    }

    public static void addAgentChannel(Element domain) {
        Element devices = Xml.ensure(domain, "devices");
        if (Xml.all(devices, "channel", "target").stream()
                .noneMatch(target -> target.getAttribute("name").equals(AGENT))) {
            Xml.add(Xml.add(devices, "channel", "type", "unix"), "target", "type", "virtio", "name", AGENT);
        }
    }

    private static Element addDisk(Element devices, String serial, String name, String format) {
        Element disk = Xml.add(devices, "disk", "type", "file", "device", "disk");
        Xml.add(disk, "driver", "name", "qemu", "type", format);
        Xml.add(disk, "target", "dev", name, "bus", "virtio");
        Xml.add(disk, "serial").setTextContent(serial);
        return disk;
    }

    /** Also for a saved or migrating domain, whose next host may have its pool at another path. */
    public static void setFiles(Element domain, Files files) {
        Firmware.setFile(domain, files);

        for (Element disk : Xml.all(domain, "devices", "disk")) {
            if (Xml.text(disk, "serial").equals(DISK)) {
                Xml.replace(disk, "source", "file", files.disk);
                Element backing = Xml.replace(disk, "backingStore", "type", "file");
                Xml.add(backing, "format", "type", files.baseFormat);
                Xml.add(backing, "source", "file", files.base);
                Xml.add(backing, "backingStore");
            } else if (Xml.text(disk, "serial").equals(SEED)) {
                Xml.replace(disk, "source", "file", files.seed);
            }
        }
    }

    public static boolean isOf(String site, Element domain) {
        return Xml.all(domain, "metadata", "vm").stream()
                .anyMatch(mark -> NAMESPACE.equals(mark.getNamespaceURI())
                        && mark.getAttribute("site").equals(site));
    }
}
