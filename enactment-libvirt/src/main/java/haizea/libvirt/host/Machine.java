package haizea.libvirt.host;

import haizea.config.options.LibvirtOptions;
import haizea.formats.io.Xml;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.w3c.dom.Element;

/**
 * What a host's capabilities say.
 *
 * @param domainType such as {@code kvm}, or {@code qemu} for emulation
 * @param features of its processor, as its model's name and what it has beyond that
 */
public record Machine(String uuid, String architecture, String domainType, String cpuXml, Set<String> features) {
    private static final String KVM = "kvm";

    static Machine of(String capabilities, LibvirtOptions.Virtualization wanted) throws IOException {
        Element root = Xml.parse(capabilities);
        Element cpu = Xml.first(root, "host", "cpu").orElseThrow(() -> new IOException("it reports no processor"));
        String architecture = Xml.text(cpu, "arch");
        List<String> types = Xml.all(root, "guest").stream()
                .filter(guest -> Xml.text(guest, "os_type").equals("hvm"))
                .flatMap(guest -> Xml.all(guest, "arch").stream())
                .filter(arch -> arch.getAttribute("name").equals(architecture))
                .flatMap(arch -> Xml.all(arch, "domain").stream())
                .map(domain -> domain.getAttribute("type"))
                .filter(type -> wanted == LibvirtOptions.Virtualization.AUTO
                        || type.equals(KVM) == (wanted == LibvirtOptions.Virtualization.KVM))
                .toList();
        if (types.isEmpty()) {
            throw new IOException(
                    wanted == LibvirtOptions.Virtualization.KVM
                            ? "it has no KVM; turn virtualization on in its firmware, or set virtualization: auto"
                            : "it cannot run " + architecture + " guests; install QEMU there, and restart libvirtd");
        }
        Set<String> features =
                new TreeSet<>(List.of("model " + Xml.text(cpu, "model"), "vendor " + Xml.text(cpu, "vendor")));
        Xml.all(cpu, "feature").forEach(feature -> features.add(feature.getAttribute("name")));
        return new Machine(
                Xml.text(root, "host", "uuid"),
                architecture,
                types.contains(KVM) ? KVM : types.get(0),
                Xml.write(cpu),
                features);
    }

    public boolean hasKvm() {
        return domainType.equals(KVM);
    }

    /** An emulated processor is the same everywhere. For a real one, see {@link HostLink#canRunFrom}. */
    boolean isKindOf(Machine other) {
        return architecture.equals(other.architecture) && domainType.equals(other.domainType);
    }
}
