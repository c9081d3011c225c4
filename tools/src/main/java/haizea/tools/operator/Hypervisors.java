package haizea.tools.operator;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.text.SystemZone;
import haizea.libvirt.LibvirtHypervisor;
import haizea.opennebula.OpenNebulaHypervisor;
import org.jspecify.annotations.Nullable;

/** The hypervisor that a configuration's mode names. */
final class Hypervisors {
    private Hypervisors() {}

    /** Null if the hosts are simulated. */
    static @Nullable Hypervisor of(Configuration config) {
        return switch (config.get(Options.MODE)) {
            case SIMULATED -> null;
            case LIBVIRT -> new LibvirtHypervisor(config);
            case OPENNEBULA -> new OpenNebulaHypervisor(config, System.getenv(), SystemZone.get());
        };
    }
}
