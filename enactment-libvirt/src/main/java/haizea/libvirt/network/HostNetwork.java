package haizea.libvirt.network;

import haizea.config.ini.AddressRange;
import haizea.config.ini.Subnet;
import haizea.formats.text.Words;
import haizea.libvirt.connection.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.libvirt.LibvirtException;

/**
 * What was found of one host's network.
 *
 * @param range where VMs that boot there get their addresses; null if they get them by themselves
 * @param subnets those of the libvirt network that VMs join, if any
 * @param gateways the host's addresses in those
 * @param own all the host's addresses, if VMs are isolated
 * @param closed what libvirt keeps the host's VMs from, unless they have a filter: its other networks, or all addresses
 * @param firstClientPort the lowest port that the host or this server connects from
 */
public record HostNetwork(
        @Nullable AddressRange range,
        List<Subnet> subnets,
        List<Subnet> gateways,
        List<Subnet> own,
        List<Subnet> closed,
        int firstClientPort) {
    /** The host cannot take networked leases. */
    public static final class Unfit extends IOException {
        private static final long serialVersionUID = 1;

        public final String mend;

        Unfit(String problem, String mend) {
            super(problem);
            this.mend = mend;
        }
    }

    private record Kernel(List<Subnet> addresses, int firstClientPort) {}
    /** Trying a filter is slow, and need not be repeated once it has worked. */
    public static HostNetwork of(Session session, NetworkSettings settings, boolean triesFilter)
            throws LibvirtException, IOException {
        VirtualNetwork network =
                settings.kind() == NetworkSettings.Kind.NETWORK ? VirtualNetwork.of(session, settings.source()) : null;
        AddressRange range = range(settings, network);
        List<Subnet> subnets = network == null ? List.of() : network.subnets();
        List<Subnet> gateways = network == null ? List.of() : network.gateways();
        if (!settings.isolates()) {
            return new HostNetwork(range, subnets, gateways, List.of(), List.of(), 0);
        }
        if (network != null && !network.isLinuxBridge()) {
            throw new Unfit(
                    "it cannot isolate VMs: its network " + Words.quote(network.name()) + " is not on a Linux bridge",
                    "use another network");
        }
        if (range == null) {
            throw new Unfit(
                    "its network " + Words.quote(settings.source()) + " has no DHCP range",
                    "set addresses and gateway");
        }
        Kernel kernel = kernelIfItFilters(session, triesFilter);
        for (Subnet address : kernel.addresses) {
            if (settings.lan() != null && (range.contains(address.first()) || range.contains(address.last()))) {
                throw new Unfit("its own address " + address + " is among the VMs' addresses", "change addresses");
            }
        }
        return new HostNetwork(
                range, subnets, gateways, kernel.addresses, closed(session, network), kernel.firstClientPort);
    }

    private static @Nullable AddressRange range(NetworkSettings settings, @Nullable VirtualNetwork network)
            throws Unfit {
        NetworkSettings.Lan lan = settings.lan();
        if (lan == null) {
            return network == null ? null : network.dhcpRange().orElse(null);
        }
        if (network != null
                && !network.subnets().isEmpty()
                && !network.subnets().contains(lan.range().subnet())) {
            throw new Unfit(
                    "its network " + Words.quote(network.name()) + " is not on "
                            + lan.range().subnet(),
                    "change addresses, or that network");
        }
        return lan.range();
    }

    /** It is tried twice, since a check or another server that looks at the same moment spoils a try. */
    private static Kernel kernelIfItFilters(Session session, boolean triesFilter) throws Unfit {
        for (int tries = 1; ; tries++) {
            try {
                if (triesFilter) {
                    FilterSupport.tryFilter(session);
                }
                FilterSupport.requireBridgedPacketsFiltered(session);
                return new Kernel(HostAddresses.of(session), HostAddresses.firstClientPort(session));
            } catch (LibvirtException | IOException e) {
                if (tries == 2) {
                    throw new Unfit(
                            "it cannot isolate VMs: " + StringUtils.normalizeSpace(e.getMessage()),
                            FilterSupport.HOW_TO_MEND);
                }
            }
        }
    }

    /** libvirt lets all pass that a VM's filter does, before the rules of its networks are reached. */
    private static List<Subnet> closed(Session session, @Nullable VirtualNetwork joined)
            throws LibvirtException, IOException {
        if (joined != null && !joined.hasWayOut()) {
            return List.of(new Subnet(0, 0));
        }
        List<Subnet> subnets = new ArrayList<>();
        for (String name : session.listNetworks()) {
            subnets.addAll(VirtualNetwork.of(session, name).subnets());
        }
        return subnets;
    }
}
