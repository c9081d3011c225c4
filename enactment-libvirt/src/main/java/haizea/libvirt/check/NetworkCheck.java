package haizea.libvirt.check;

import haizea.config.ini.AddressRange;
import haizea.enactment.spi.Finding;
import haizea.formats.text.Words;
import haizea.libvirt.connection.Session;
import haizea.libvirt.host.HostLink;
import haizea.libvirt.network.HostAddresses;
import haizea.libvirt.network.HostNetwork;
import haizea.libvirt.network.NetworkSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import org.libvirt.LibvirtException;

/** The part of {@code haizea --check} that is about one host's network. */
final class NetworkCheck {
    private NetworkCheck() {}

    /** libvirt's networks are each host's own, as they come. */
    static Optional<Finding> ofSite(int hosts, NetworkSettings settings) {
        return hosts > 1
                        && settings.kind() == NetworkSettings.Kind.NETWORK
                        && settings.source().equals("default")
                ? Optional.of(Finding.warning(
                        "each host has a default network of its own, so a lease's VMs on different hosts cannot reach each other",
                        "give the hosts a bridge, and set network, addresses and gateway"))
                : Optional.empty();
    }

    static Finding ofVms(HostLink link, Session session, NetworkSettings settings) {
        String name = link.host.name() + ": ";
        String source = settings.source();
        if (!settings.hasAddresses()) {
            return Finding.ok(name
                    + (settings.kind() == NetworkSettings.Kind.NONE ? "VMs have no network" : "VMs are not isolated"));
        }
        try {
            AddressRange range = HostNetwork.of(session, settings, true).range();
            if (settings.kind() == NetworkSettings.Kind.BRIDGE
                    && !List.of(session.listInterfaces()).contains(source)) {
                return Finding.warning(
                        name + "libvirt lists no interface " + source, "see that the bridge is up there");
            }
            String text = name + "VMs are " + (settings.isolates() ? "" : "not ") + "isolated on " + source;
            return range == null
                    ? Finding.warning(text + ", and their addresses may not be shown", "set addresses and gateway")
                    : Finding.ok(text + ", with addresses " + range);
        } catch (HostNetwork.Unfit e) {
            return Finding.problem(name + e.getMessage(), e.mend);
        } catch (IOException | LibvirtException e) {
            return settings.kind() == NetworkSettings.Kind.NETWORK
                    ? Finding.problem(
                            name + e.getMessage(),
                            SetupCheck.virsh(link) + "'net-start " + source + "; net-autostart " + source
                                    + "', or set another network")
                    : Finding.warning(
                            name + "its bridge cannot be checked: " + e.getMessage(), "see that it is up there");
        }
    }

    /** Nothing for an address that every host has. */
    static Optional<Finding> ofConsole(HostLink link, Session session, String console) {
        String name = link.host.name() + ": ";
        try {
            InetAddress address = InetAddress.getByName(console);
            if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
                return Optional.empty();
            }
            return Optional.of(
                    HostAddresses.has(session, address)
                            ? Finding.ok(name + "consoles listen on " + console)
                            : Finding.problem(
                                    name + "it does not have the console address " + console
                                            + ", so no VM would start there",
                                    "use 0.0.0.0 for all of each host's addresses, or 127.0.0.1"));
        } catch (UnknownHostException e) {
            return Optional.of(Finding.problem(
                    name + "the console address " + Words.quote(console) + " is not known",
                    "use an IP address, such as 0.0.0.0 or 127.0.0.1"));
        } catch (IOException | LibvirtException e) {
            return Optional.of(Finding.warning(
                    name + "its addresses cannot be read: " + e.getMessage(),
                    "see that it has the console address " + console));
        }
    }
}
