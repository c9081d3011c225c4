package haizea.config.options;

import haizea.config.ini.AddressRange;
import haizea.config.ini.LibvirtHost;
import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Subnet;
import haizea.config.ini.Type;
import haizea.core.lease.Capacity;
import java.nio.file.Path;
import java.util.List;

/** The options of {@code [libvirt]}. */
public final class LibvirtOptions {
    static final Section SECTION = new Section("libvirt");

    public enum Virtualization {
        AUTO,
        KVM,
        EMULATION
    }

    public static final Option<List<LibvirtHost>> HOSTS = SECTION.declare(
            "hosts",
            new Type<>("hosts", LibvirtHost::parse),
            null,
            "Connection URIs, each with any `name=NAME`, `RESOURCE=PCI-ADDRESS` and `failed` after it.");
    public static final Option<Path> IMAGE_DIR =
            SECTION.declare("image-dir", Type.PATH, null, "The folder of base images, qcow2 or raw, on the server.");
    public static final Option<Boolean> SHARED_IMAGE_DIR = SECTION.declare(
            "shared-image-dir", Type.BOOLEAN, "no", "Whether the hosts see that folder at the same path.");
    public static final Option<String> DEFAULT_IMAGE =
            SECTION.declare("default-image", Type.TEXT, null, "For leases that name none.");
    public static final Option<Path> PRIVATE_IMAGE_DIR = SECTION.declare(
            "private-image-dir", Type.PATH, "~/.haizea/images", "Where the images that users save are kept.");
    public static final Option<String> POOL =
            SECTION.declare("pool", Type.TEXT, "haizea", "The storage pool on each host: a folder, local or mounted.");
    public static final Option<String> NETWORK = SECTION.declare(
            "network", Type.TEXT, "default", "A libvirt network's name, `bridge:NAME`, `user` or `none`.");
    public static final Option<AddressRange> ADDRESSES = SECTION.declare(
            "addresses",
            new Type<>("address range", AddressRange::parse),
            null,
            "The VMs' addresses, such as `192.0.2.100-192.0.2.199/24`. A bridge needs them.");
    public static final Option<Long> GATEWAY = SECTION.declare(
            "gateway", new Type<>("address", Subnet::address), null, "The router of the subnet that has `addresses`.");
    public static final Option<List<Long>> NAME_SERVERS = SECTION.declare(
            "name-servers",
            Type.words("address ...", Subnet::address),
            null,
            "For VMs with `addresses`. By default they ask the gateway.");
    public static final Option<Boolean> ISOLATION = SECTION.declare(
            "isolation",
            Type.BOOLEAN,
            "yes",
            "Whether VMs are kept from other leases' VMs, the hosts and this server.");
    public static final Option<List<Subnet>> PROTECTED_ADDRESSES = SECTION.declare(
            "protected-addresses",
            Type.words("subnet ...", Subnet::parse),
            null,
            "More that isolated VMs must not reach, such as `10.9.0.0/16`.");
    public static final Option<String> CONSOLE = SECTION.declare(
            "console", Type.TEXT, "127.0.0.1", "The address of each host on which VNC listens, or `none`.");
    public static final Option<Boolean> CLOUD_INIT = SECTION.declare(
            "cloud-init", Type.BOOLEAN, "yes", "Whether each VM gets a disk with its host name and keys.");
    public static final Option<Boolean> MIGRATION_TLS = SECTION.declare(
            "migration-tls", Type.BOOLEAN, "yes", "Whether live migrations between machines are encrypted.");
    public static final Option<Path> DOMAIN_TEMPLATE =
            SECTION.declare("domain-template", Type.PATH, null, "A `<domain>` that every VM starts from.");
    public static final Option<Virtualization> VIRTUALIZATION = SECTION.declare(
            "virtualization",
            Choices.of(Virtualization.values()).one(),
            "auto",
            "`auto` takes KVM where a host has it.");
    public static final Option<Long> RESERVED_CPU = SECTION.declare(
            "reserved-cpu", Type.whole(0, 1_000_000), "50", "Percent of a core that each host keeps for itself.");
    public static final Option<Long> RESERVED_MEMORY = SECTION.declare(
            "reserved-memory", Type.whole(0, Capacity.MAX_AMOUNT), "1024", "MB that each host keeps for itself.");
    public static final Option<Long> DISK_SIZE = SECTION.declare(
            "disk-size",
            Type.whole(0, 1_000_000_000),
            "10240",
            "MB that a VM's disk may grow to, unless its image or its resource `Disk` is larger.");
    public static final Option<Long> MAX_DISK_SIZE = SECTION.declare(
            "max-disk-size", Type.whole(0, 1_000_000_000), "102400", "The most MB that a VM's `Disk` may ask for.");
    public static final Option<Long> KEEP_DISKS =
            SECTION.declare("keep-disks", Type.SECONDS, "14:00:00:00", "How long a finished lease's disks are kept.");
    public static final Option<Long> MIN_FREE_SPACE = SECTION.declare(
            "min-free-space",
            Type.whole(0, Capacity.MAX_AMOUNT),
            "4096",
            "MB below which a pool takes no new leases, and the server no private images.");

    private LibvirtOptions() {}
}
